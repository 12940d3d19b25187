# SPDX-License-Identifier: GPL-3.0-or-later
lib_LTLIBRARIES = libhot.la
libhot_la_SOURCES = hot.c
bin_PROGRAMS = app
app_LDADD = libhot.la
TESTS = app
