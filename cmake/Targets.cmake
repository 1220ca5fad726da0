# Settings shared by every target. The build tree has the installed layout: bin, lib/warpsight, share/warpsight.
if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
set(WARPSIGHT_LIB_DIR "${PROJECT_BINARY_DIR}/lib/warpsight")

find_program(CCACHE ccache)
if(CCACHE)
    set(CMAKE_CXX_COMPILER_LAUNCHER "${CCACHE}")
endif()

# GCC 12 reports false overlaps inside std::string (restrict); omitted members of an aggregate take their defaults.
add_compile_options(-Wall -Wextra -Wshadow -Wno-missing-field-initializers $<$<CXX_COMPILER_ID:GNU>:-Wno-restrict>)
if(WARPSIGHT_WERROR)
    add_compile_options(-Werror)
endif()

file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/share" "${WARPSIGHT_LIB_DIR}")
file(CREATE_LINK "${PROJECT_SOURCE_DIR}/resources" "${PROJECT_BINARY_DIR}/share/warpsight" SYMBOLIC)

# warpsight_library(NAME [PUBLIC libs...] [PRIVATE libs...]): the current folder, less main.cpp, as warpsight_NAME.
function(warpsight_library name)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp *.h)
    list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
    add_library(warpsight_${name} STATIC ${sources})
    set_target_properties(warpsight_${name} PROPERTIES LINKER_LANGUAGE CXX)
    target_include_directories(warpsight_${name} PUBLIC "${PROJECT_SOURCE_DIR}/app")
    target_link_libraries(warpsight_${name} ${ARGN})
endfunction()

# warpsight_tests(FOLDER [LABEL label] LIBRARIES libs...): tests/FOLDER/*.cpp as the program test-FOLDER.
function(warpsight_tests folder)
    cmake_parse_arguments(arg "" LABEL LIBRARIES ${ARGN})
    file(GLOB sources CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/tests/${folder}/*.cpp")
    if(NOT sources)
        return()
    endif()
    add_executable(test-${folder} ${sources})
    target_link_libraries(test-${folder} PRIVATE warpsight_support ${arg_LIBRARIES} GTest::gmock GTest::gtest_main)
    if(NOT arg_LABEL)
        set(arg_LABEL ${folder})
    endif()
    # Tests on the GPU time it, so they need it to themselves.
    if(arg_LABEL STREQUAL gpu)
        set(alone RUN_SERIAL ON)
    endif()
    gtest_discover_tests(test-${folder} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 PROPERTIES LABELS ${arg_LABEL} ${alone})
endfunction()

# warpsight_gencode(OUT OLDEST): nvcc's flag for every GPU that the toolkit supports, from compute capability OLDEST.
# Code for x.0 runs on all of x.y, and the PTX serves GPUs newer than the toolkit.
function(warpsight_gencode out oldest)
    execute_process(COMMAND "${CUDAToolkit_NVCC_EXECUTABLE}" --list-gpu-code OUTPUT_VARIABLE listed)
    string(REGEX MATCHALL "[0-9]+" capabilities "${listed}")
    list(SORT capabilities COMPARE NATURAL)
    foreach(capability IN LISTS capabilities)
        math(EXPR major "${capability} / 10")
        # The lessons sleep with __nanosleep, which needs 7.0.
        if(capability GREATER_EQUAL oldest AND major GREATER_EQUAL 7 AND NOT major IN_LIST majors)
            list(APPEND majors ${major})
            list(APPEND chosen ${capability})
        endif()
    endforeach()
    list(GET chosen 0 first)
    list(JOIN chosen ",sm_" codes)
    set(${out} "-gencode=arch=compute_${first},code=[compute_${first},sm_${codes}]" PARENT_SCOPE)
endfunction()
