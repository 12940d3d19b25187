# SPDX-License-Identifier: GPL-3.0-or-later
# What the `coverage` target runs, in the top build folder: the tests, and then the reports.
# It is given REPORT, the path of arctally-report, and ROOT, CONFIG, OPTIONS and FAIL_UNDER, and
# SPOOL if the tests are labelled.

cmake_policy(VERSION 3.19...3.25)

# Starts afresh. A .gcda with no .gcno is a profile for PGO, and stays.
execute_process(COMMAND find . -name *.gcno -printf "%p;" OUTPUT_VARIABLE counts)
list(TRANSFORM counts REPLACE "gcno$" "gcda")
list(FILTER counts INCLUDE REGEX .)
file(REMOVE coverage.html coverage.info coverage.xml ${counts})
unset(ENV{ARCTALLY_DIR})
unset(ENV{PROF_DIR})
if(NOT SPOOL STREQUAL "")
  # A spool outside the build folder may hold other builds' runs, so it is left alone.
  file(RELATIVE_PATH SPOOL "${CMAKE_BINARY_DIR}" "${SPOOL}")
  if(SPOOL MATCHES "^\\.\\.(/|$)")
    set(SPOOL spool)
  endif()
  file(MAKE_DIRECTORY "./${SPOOL}")
  execute_process(COMMAND find "./${SPOOL}" -name *.dyn -delete)
  set(ENV{ARCTALLY_DIR} "${CMAKE_BINARY_DIR}/${SPOOL}")
endif()

execute_process(
  COMMAND "${CMAKE_CTEST_COMMAND}" --output-on-failure --build-config "${CONFIG}"
  RESULT_VARIABLE tests_status)

set(options "--root=${ROOT}" ${OPTIONS} .)
execute_process(COMMAND "${REPORT}" html -o coverage.html ${options} ERROR_QUIET)
execute_process(COMMAND "${REPORT}" coverage --format=lcov -o coverage.info ${options} ERROR_QUIET)
execute_process(COMMAND "${REPORT}" coverage --format=cobertura -o coverage.xml ${options} ERROR_QUIET)
if(NOT FAIL_UNDER STREQUAL "")
  list(APPEND options "--fail-under=${FAIL_UNDER}")
endif()
execute_process(COMMAND "${REPORT}" coverage ${options} RESULT_VARIABLE report_status)

foreach(file coverage.html coverage.info coverage.xml)
  if(EXISTS "${CMAKE_BINARY_DIR}/${file}")
    message(STATUS "Wrote ${CMAKE_BINARY_DIR}/${file}")
  endif()
endforeach()
if(NOT tests_status EQUAL 0)
  message(FATAL_ERROR "some tests failed; their counts are in the report")
elseif(report_status MATCHES "^[1-9]")
  message(FATAL_ERROR "arctally-report failed; its message is above")
elseif(NOT report_status EQUAL 0)
  message(FATAL_ERROR "cannot run ${REPORT}: ${report_status}; install arctally with Jansson")
endif()
