/* SPDX-License-Identifier: GPL-3.0-or-later */
/* An object that is linked and never runs, as most are in a short run. It may be linked often. */
__attribute__((used)) static int idle(int number)
{
    return number > 0 ? number : 1;
}
