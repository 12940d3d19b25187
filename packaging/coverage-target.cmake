# SPDX-License-Identifier: GPL-3.0-or-later
# What the `coverage` target runs, in the top build folder: the tests, and then the reports.
# It is given REPORT, the path of arctally-report, and ROOT, CONFIG, OPTIONS and FAIL_UNDER.

# Starts afresh. A .gcda with no .gcno is a profile for PGO, and stays.
execute_process(COMMAND find . -name *.gcno -printf "%p;" OUTPUT_VARIABLE counts)
list(TRANSFORM counts REPLACE "gcno$" "gcda")
list(FILTER counts INCLUDE REGEX .)
file(REMOVE coverage.html coverage.info coverage.xml ${counts})

execute_process(
  COMMAND "${CMAKE_COMMAND}" -E env --unset=ARCTALLY_DIR --unset=PROF_DIR
    "${CMAKE_CTEST_COMMAND}" --output-on-failure --build-config "${CONFIG}"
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
