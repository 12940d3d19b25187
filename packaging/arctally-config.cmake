# SPDX-License-Identifier: GPL-3.0-or-later
# What find_package(arctally) reads. arctally-build-systems(7) describes the targets.

if(CMAKE_VERSION VERSION_LESS 3.18)
  set(arctally_FOUND FALSE)
  set(arctally_NOT_FOUND_MESSAGE "arctally's targets need CMake 3.18; use CC='arctally gcc'")
  return()
endif()
cmake_policy(VERSION 3.18...3.25)

# ARCTALLY_PROFILE names a committed .dpi, from the top source folder. It is then used by default.
set(_arctally_stage generate)
if(ARCTALLY_PROFILE)
  set(_arctally_stage use)
endif()
set(ARCTALLY_PGO ${_arctally_stage} CACHE STRING "The stage of arctally::pgo: generate, use or off")
unset(_arctally_stage)
set_property(CACHE ARCTALLY_PGO PROPERTY STRINGS generate use off)

# Sets `compile` and `link` to the options for each enabled language, or else `error`.
function(_arctally_find_plugins prefix)
  set(compile "")
  set(link "")
  foreach(language C CXX Fortran)
    if(NOT CMAKE_${language}_COMPILER_LOADED)
      continue()
    endif()
    separate_arguments(rest UNIX_COMMAND "${CMAKE_${language}_COMPILER_ARG1}")
    execute_process(
      COMMAND "${prefix}/bin/arctally" --print-plugin "${CMAKE_${language}_COMPILER}" ${rest}
      OUTPUT_VARIABLE plugin ERROR_VARIABLE reason RESULT_VARIABLE status
      OUTPUT_STRIP_TRAILING_WHITESPACE)
    if(NOT status EQUAL 0)
      # CMake leaves an indented line whole, so the command in it can be copied.
      set(error " ${prefix}/bin/arctally: ${status}\n ${reason}" PARENT_SCOPE)
      return()
    endif()
    get_filename_component(folder "${plugin}" DIRECTORY)
    # These are the options that the launcher adds, and one that lets plugin arguments come first.
    foreach(option "-specs=${CMAKE_CURRENT_FUNCTION_LIST_DIR}/plugin-first.specs"
        "-fplugin=${plugin}" -fplugin-arg-arctally-mode=none)
      list(APPEND compile "$<$<COMPILE_LANGUAGE:${language}>:${option}>")
    endforeach()
    list(APPEND link "$<$<LINK_LANGUAGE:${language}>:-B${folder}/>")
  endforeach()
  if(NOT compile)
    set(error "enable C, CXX or Fortran with project() before looking for arctally" PARENT_SCOPE)
  endif()
  set(compile "${compile}" PARENT_SCOPE)
  set(link "${link}" PARENT_SCOPE)
endfunction()

function(_arctally_add_target name prefix flag compile link)
  add_library(arctally::${name} INTERFACE IMPORTED GLOBAL)
  if(flag)
    list(PREPEND compile "$<$<COMPILE_LANGUAGE:C,CXX,Fortran>:${flag}>")
  endif()
  set_target_properties(arctally::${name} PROPERTIES
    INTERFACE_INCLUDE_DIRECTORIES "${prefix}/include"
    INTERFACE_COMPILE_OPTIONS "${compile}"
    INTERFACE_LINK_OPTIONS "${link}")
endfunction()

# Sets `targets` to the programs and libraries of a folder, and of those below it.
function(_arctally_list_targets folder)
  get_property(names DIRECTORY "${folder}" PROPERTY BUILDSYSTEM_TARGETS)
  get_property(folders DIRECTORY "${folder}" PROPERTY SUBDIRECTORIES)
  foreach(name IN LISTS names)
    get_target_property(type ${name} TYPE)
    if(NOT type STREQUAL "UTILITY")
      list(APPEND targets ${name})
    endif()
  endforeach()
  foreach(below IN LISTS folders)
    _arctally_list_targets("${below}")
  endforeach()
  set(targets "${targets}" PARENT_SCOPE)
endfunction()

# It is called once the whole project has been read, so that it knows every target.
function(_arctally_add_coverage_target)
  set(targets "")
  set(built "")
  set(is_wanted FALSE)
  _arctally_list_targets("${CMAKE_SOURCE_DIR}")
  foreach(name IN LISTS targets)
    get_target_property(libraries ${name} LINK_LIBRARIES)
    get_target_property(passed_on ${name} INTERFACE_LINK_LIBRARIES)
    get_target_property(is_excluded ${name} EXCLUDE_FROM_ALL)
    if("${libraries};${passed_on}" MATCHES "arctally::coverage")
      set(is_wanted TRUE)
    endif()
    if(NOT is_excluded)
      list(APPEND built ${name})
    endif()
  endforeach()
  if(NOT is_wanted)
    return()
  endif()

  set(name coverage)
  if(TARGET coverage)
    set(name arctally-coverage)
  endif()
  set(report arctally-report)
  if(TARGET arctally::report)
    get_target_property(report arctally::report IMPORTED_LOCATION)
  endif()
  string(REPLACE ";" "$<SEMICOLON>" options "${ARCTALLY_COVERAGE_OPTIONS}")
  get_property(spool GLOBAL PROPERTY _arctally_spool)
  add_custom_target(${name}
    COMMAND "${CMAKE_COMMAND}" "-DREPORT=${report}" "-DROOT=${CMAKE_SOURCE_DIR}" "-DCONFIG=$<CONFIG>"
      "-DOPTIONS=${options}" "-DFAIL_UNDER=${ARCTALLY_FAIL_UNDER}" "-DSPOOL=${spool}"
      -P "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/coverage-target.cmake"
    WORKING_DIRECTORY "${CMAKE_BINARY_DIR}" USES_TERMINAL VERBATIM)
  if(built)
    add_dependencies(${name} ${built})
  endif()
endfunction()

function(_arctally_import prefix)
  set(error "")
  _arctally_find_plugins("${prefix}")
  if(NOT ARCTALLY_PGO MATCHES "^(generate|use|off|OFF)$")
    set(error "ARCTALLY_PGO is '${ARCTALLY_PGO}'; it must be generate, use or off")
  endif()
  get_filename_component(profile "${ARCTALLY_PROFILE}" ABSOLUTE BASE_DIR "${CMAKE_SOURCE_DIR}")
  if(ARCTALLY_PGO STREQUAL "use" AND ARCTALLY_PROFILE AND NOT EXISTS "${profile}")
    string(CONCAT error "ARCTALLY_PROFILE is ${profile}, which does not exist; build with "
      "-DARCTALLY_PGO=generate, run the program, and make it with arctally-merge --portable")
  endif()
  if(error)
    set(arctally_FOUND FALSE PARENT_SCOPE)
    set(arctally_NOT_FOUND_MESSAGE "${error}" PARENT_SCOPE)
    return()
  endif()

  _arctally_add_target(arctally "${prefix}" "" "" "")
  _arctally_add_target(coverage "${prefix}" --coverage "${compile}" "${link}")
  if(ARCTALLY_PGO STREQUAL "generate")
    _arctally_add_target(pgo "${prefix}" -fprofile-generate "${compile}" "${link}")
  elseif(ARCTALLY_PGO STREQUAL "use" AND ARCTALLY_PROFILE)
    # CMake does not always ask the compiler for dependencies, so a new profile changes the flags.
    file(SHA1 "${profile}" hash)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${profile}")
    list(APPEND compile "$<$<COMPILE_LANGUAGE:C,CXX,Fortran>:-DARCTALLY_PROFILE_SHA1=${hash}>")
    _arctally_add_target(pgo "${prefix}" "-fprofile-use=${profile}" "${compile}" -fprofile-use)
  elseif(ARCTALLY_PGO STREQUAL "use")
    _arctally_add_target(pgo "${prefix}" -fprofile-use "" -fprofile-use)
  else()
    _arctally_add_target(pgo "${prefix}" "" "" "")
  endif()

  if(CMAKE_VERSION VERSION_GREATER_EQUAL 3.19)
    cmake_language(DEFER DIRECTORY "${CMAKE_SOURCE_DIR}" CALL _arctally_add_coverage_target)
  endif()

  foreach(command merge dump report doctor)
    if(EXISTS "${prefix}/bin/arctally-${command}")
      add_executable(arctally::${command} IMPORTED GLOBAL)
      set_target_properties(arctally::${command} PROPERTIES
        IMPORTED_LOCATION "${prefix}/bin/arctally-${command}")
    endif()
  endforeach()
endfunction()

# Has ctest read a script first, whichever folder it is started in.
function(_arctally_include_in_ctest folder script)
  get_property(scripts DIRECTORY "${folder}" PROPERTY TEST_INCLUDE_FILES)
  set_property(DIRECTORY "${folder}" PROPERTY TEST_INCLUDE_FILES "${script}" ${scripts})
  get_property(children DIRECTORY "${folder}" PROPERTY SUBDIRECTORIES)
  foreach(child IN LISTS children)
    _arctally_include_in_ctest("${child}" "${script}")
  endforeach()
endfunction()

# arctally_label_tests([SPOOL folder]): every CTest test of the build counts under its own name.
# arctally-tests(7) has an example.
function(arctally_label_tests)
  cmake_parse_arguments(PARSE_ARGV 0 given "" SPOOL "")
  if(given_UNPARSED_ARGUMENTS OR given_KEYWORDS_MISSING_VALUES)
    message(FATAL_ERROR "Usage: arctally_label_tests([SPOOL folder])")
  elseif(CMAKE_VERSION VERSION_LESS 3.19)
    message(FATAL_ERROR "arctally_label_tests needs CMake 3.19")
  elseif(NOT DEFINED given_SPOOL)
    set(given_SPOOL spool)
  endif()
  get_filename_component(spool "${given_SPOOL}" ABSOLUTE BASE_DIR "${CMAKE_BINARY_DIR}")
  set_property(GLOBAL PROPERTY _arctally_spool "${spool}")
  set(script "${CMAKE_BINARY_DIR}/CMakeFiles/arctally-label-tests.cmake")
  file(WRITE "${script}" "set_property(GLOBAL PROPERTY _arctally_spool [==[${spool}]==])\n"
    "include([==[${CMAKE_CURRENT_FUNCTION_LIST_DIR}/label-tests.cmake]==])\n")
  cmake_language(DEFER DIRECTORY "${CMAKE_SOURCE_DIR}" CALL _arctally_include_in_ctest
    "${CMAKE_SOURCE_DIR}" "${CMAKE_BINARY_DIR}/CMakeFiles/arctally-label-tests.cmake")
endfunction()

# The checkout's CMakeLists.txt sets the prefix to what it has built.
if(NOT _arctally_prefix)
  get_filename_component(_arctally_prefix "${CMAKE_CURRENT_LIST_DIR}" REALPATH)
  get_filename_component(_arctally_prefix "${_arctally_prefix}/../../.." ABSOLUTE)
endif()
if(NOT TARGET arctally::arctally)
  _arctally_import("${_arctally_prefix}")
endif()
unset(_arctally_prefix)
