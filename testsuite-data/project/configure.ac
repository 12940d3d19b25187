# SPDX-License-Identifier: GPL-3.0-or-later
AC_INIT([app], [1])
AM_INIT_AUTOMAKE([foreign])
LT_INIT([disable-static])
AC_SEARCH_LIBS([pthread_create], [pthread])
AC_CONFIG_FILES([Makefile])
AC_OUTPUT
