# The runtime's names for its errors, from its header: the collector has no runtime of its own to ask.
find_file(WARPSIGHT_DRIVER_TYPES driver_types.h HINTS ${CUDAToolkit_INCLUDE_DIRS} REQUIRED)
file(STRINGS "${WARPSIGHT_DRIVER_TYPES}" errors REGEX "^ *cudaError[A-Za-z0-9]+ *= *[0-9]+,? *$")
list(TRANSFORM errors REPLACE "^ *([A-Za-z0-9]+) *= *([0-9]+).*" "case \\2: return \"\\1\"")
list(JOIN errors ";\n" cases)
file(CONFIGURE OUTPUT error_names.inc CONTENT "${cases};\n")

file(GLOB sources CONFIGURE_DEPENDS *.cpp *.h)
add_library(warpsight-collect SHARED ${sources} ../trace/launch_edit_match.cpp)
target_include_directories(warpsight-collect PRIVATE .. "${CMAKE_CURRENT_BINARY_DIR}")
target_link_libraries(warpsight-collect PRIVATE CUDA::cuda_driver CUDA::cupti Threads::Threads ${CMAKE_DL_LIBS})
# It is loaded into other people's programs, so it exports only its hooks and brings its own C++ library.
target_link_options(warpsight-collect PRIVATE -static-libstdc++ -Wl,--gc-sections,--exclude-libs,ALL
                    "-Wl,--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map")
# The search path must not hold the toolkit's stub of the driver.
get_filename_component(cupti_dir "${CUDA_cupti_LIBRARY}" DIRECTORY)
set_target_properties(warpsight-collect PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${WARPSIGHT_LIB_DIR}"
    BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH "${cupti_dir};/usr/local/cuda/lib64;/usr/local/cuda/extras/CUPTI/lib64")

add_library(warpsight-wrappers STATIC wrappers/wrappers.cpp)
target_include_directories(warpsight-wrappers PRIVATE ..)
target_link_libraries(warpsight-wrappers PRIVATE CUDA::toolkit)
set_target_properties(warpsight-wrappers PROPERTIES ARCHIVE_OUTPUT_DIRECTORY "${WARPSIGHT_LIB_DIR}")

warpsight_gencode(gencode 0)
warpsight_gencode(cluster_gencode 90)
set(device_dir "${CMAKE_CURRENT_SOURCE_DIR}/device")
set(nvcc "${CUDAToolkit_NVCC_EXECUTABLE}" -std=c++20 -O2 -Wno-deprecated-gpu-targets -I "${PROJECT_SOURCE_DIR}/app")
add_custom_command(OUTPUT "${WARPSIGHT_LIB_DIR}/warpsight-device"
    COMMAND ${nvcc} ${cluster_gencode} -c "${device_dir}/gpcs.cu" -o gpcs.o
    COMMAND ${nvcc} ${gencode} "${device_dir}/describe.cu" gpcs.o ${WARPSIGHT_NVCC_LINK} -o "${WARPSIGHT_LIB_DIR}/warpsight-device"
    DEPENDS device/describe.cu device/gpcs.cu device/gpcs.cuh ../raw/gpu_identity.h VERBATIM)
add_custom_target(collector ALL DEPENDS "${WARPSIGHT_LIB_DIR}/warpsight-device" warpsight-collect warpsight-wrappers)
