# SPDX-License-Identifier: GPL-3.0-or-later
# For FetchContent and add_subdirectory only: runs `make core` for the project's compiler while it
# is configured, and gives the targets that find_package(arctally) gives.

cmake_minimum_required(VERSION 3.18...3.25)
if(CMAKE_SOURCE_DIR STREQUAL CMAKE_CURRENT_SOURCE_DIR)
  message(FATAL_ERROR "arctally itself is built with make; see docs/install.md")
endif()
project(arctally C)

find_program(ARCTALLY_MAKE NAMES gmake make REQUIRED)
cmake_host_system_information(RESULT jobs QUERY NUMBER_OF_LOGICAL_CORES)

# make cannot name files whose paths have spaces, so it works through links beside its output.
file(GLOB parts RELATIVE "${PROJECT_SOURCE_DIR}" "${PROJECT_SOURCE_DIR}/*")
list(REMOVE_ITEM parts build .git)
file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/tree")
foreach(part IN LISTS parts)
  file(CREATE_LINK "${PROJECT_SOURCE_DIR}/${part}" "${PROJECT_BINARY_DIR}/tree/${part}" SYMBOLIC)
endforeach()

# The project's compiler settings, which may ask for profiling, are not for arctally's own build.
message(STATUS "Building arctally for ${CMAKE_C_COMPILER}")
execute_process(
  COMMAND env -u CC -u CXX -u CFLAGS -u CXXFLAGS -u CPPFLAGS -u LDFLAGS -u MAKEFLAGS
    "${ARCTALLY_MAKE}" --silent -j${jobs} core "TARGET_GCC=${CMAKE_C_COMPILER}${CMAKE_C_COMPILER_ARG1}"
  WORKING_DIRECTORY "${PROJECT_BINARY_DIR}/tree"
  RESULT_VARIABLE status)
if(NOT status EQUAL 0)
  message(FATAL_ERROR "arctally's build failed; make's messages are above")
endif()

set(_arctally_prefix "${PROJECT_BINARY_DIR}/tree/build")
include(packaging/arctally-config.cmake)
if(arctally_NOT_FOUND_MESSAGE)
  message(FATAL_ERROR "${arctally_NOT_FOUND_MESSAGE}")
endif()
