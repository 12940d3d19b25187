# SPDX-License-Identifier: GPL-3.0-or-later
# ctest reads this before its lists of tests: see arctally_label_tests. It wraps ctest's own add_test,
# since the tests that gtest_discover_tests and its kin find are not known until then.

if(COMMAND _arctally_label_test)
  return()
endif()

# ctest adds to a test's ENVIRONMENT each time that it is set, so the test's own values still hold.
function(_arctally_label_test name)
  get_property(spool GLOBAL PROPERTY _arctally_spool)
  string(REPLACE ";" "\\;" label "${name}")
  string(REPLACE ";" "\\;" spool "${spool}")
  set_tests_properties("${name}" PROPERTIES ENVIRONMENT "ARCTALLY_LABEL=${label}")
  if("$ENV{ARCTALLY_DIR}" STREQUAL "")
    set_tests_properties("${name}" PROPERTIES ENVIRONMENT "ARCTALLY_DIR=${spool}")
  endif()
endfunction()

# ARGV would split an argument with a semicolon, and drop an empty one.
function(add_test)
  set(arguments "")
  math(EXPR last "${ARGC} - 1")
  foreach(number RANGE ${last})
    string(APPEND arguments " \"\${ARGV${number}}\"")
  endforeach()
  cmake_language(EVAL CODE "_add_test(${arguments})")
  _arctally_label_test("${ARGV0}")
endfunction()
