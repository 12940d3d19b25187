/* SPDX-License-Identifier: GPL-3.0-or-later */
/* hot = 1100: 1000 before an explicit dump (-DPROFILE_DUMP=function), 100 after, with no reset. */
#include "hot.h"

#ifdef PROFILE_DUMP
void PROFILE_DUMP(void);
#else
#define PROFILE_DUMP() ((void)0)
#endif

int main(void)
{
    run(1000);
    PROFILE_DUMP();
    run(100);
    return 0;
}
