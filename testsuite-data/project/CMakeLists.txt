# SPDX-License-Identifier: GPL-3.0-or-later
cmake_minimum_required(VERSION 3.18)
project(app C)
find_package(Threads REQUIRED)

add_library(hot SHARED hot.c)
add_executable(app app.c)
target_link_libraries(app PRIVATE hot Threads::Threads)
