#include "trace/parallel.h"

#include <algorithm>
#include <condition_variable>
#include <exception>
#include <list>
#include <mutex>
#include <thread>

namespace warpsight {
namespace {

/// Its threads stay, since starting them would cost as much as the work behind a moved slider.
class WorkerPool {
public:
    WorkerPool() {
        constexpr unsigned mostThreads = 16;
        for (unsigned i = 1; i < std::min(std::thread::hardware_concurrency(), mostThreads); ++i)
            std::thread([this] { serve(); }).detach();
    }

    /// The caller works too, so a loop ends even when every other thread is busy.
    void run(std::size_t count, const std::function<void(std::size_t)>& work) {
        Loop loop{work, count};
        std::unique_lock lock(m_mutex);
        m_open.push_back(&loop);
        m_opened.notify_all();
        while (loop.next < loop.count) takeTurn(loop, lock);
        m_turnEnded.wait(lock, [&] { return loop.running == 0; });
        if (loop.failure) std::rethrow_exception(loop.failure);
    }

private:
    struct Loop {
        const std::function<void(std::size_t)>& work;
        std::size_t count = 0;
        std::size_t next = 0;
        std::size_t running = 0;
        std::exception_ptr failure;
    };

    void serve() {
        for (std::unique_lock lock(m_mutex);;) {
            m_opened.wait(lock, [&] { return !m_open.empty(); });
            takeTurn(*m_open.back(), lock);
        }
    }

    void takeTurn(Loop& loop, std::unique_lock<std::mutex>& lock) {
        const std::size_t item = loop.next++;
        if (loop.next == loop.count) m_open.remove(&loop);
        if (loop.failure) return;
        ++loop.running;
        lock.unlock();
        try {
            loop.work(item);
            lock.lock();
        } catch (...) {
            lock.lock();
            loop.failure = std::current_exception();
        }
        if (--loop.running == 0) m_turnEnded.notify_all();
    }

    std::mutex m_mutex;
    std::condition_variable m_opened;
    std::condition_variable m_turnEnded;
    std::list<Loop*> m_open; ///< Those with items that nobody has taken.
};

} // namespace

void forEachInParallel(std::size_t count, const std::function<void(std::size_t)>& work) {
    if (count == 1) work(0);
    if (count <= 1) return;
    static auto* const pool = new WorkerPool; // Never destroyed: its threads wait on it until the process ends.
    pool->run(count, work);
}

void forEachShare(std::size_t count, std::size_t mostPerShare,
                  const std::function<void(std::size_t, std::size_t)>& work) {
    const std::size_t shares = count == 0 ? 0 : (count - 1) / std::max<std::size_t>(mostPerShare, 1) + 1;
    forEachInParallel(shares, [&](std::size_t share) { work(count * share / shares, count * (share + 1) / shares); });
}

} // namespace warpsight
