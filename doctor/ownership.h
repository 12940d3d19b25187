/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Tells whether a file in a spool holds runs of the program under examination.
 *
 * To share an object is not enough: the programs of one project often link the same library. */
#ifndef ARCTALLY_DOCTOR_OWNERSHIP_H
#define ARCTALLY_DOCTOR_OWNERSHIP_H

#include "doctor/module.h"
#include "profile/contents.h"

/* The program's modules that write to one spool. Start with zeros. */
struct ownership {
    struct known_module *modules;
    size_t count;
};

enum owner { OWNER_ANOTHER_PROGRAM, OWNER_ANOTHER_BUILD, OWNER_THIS_BUILD };

void ownership_add(struct ownership *ownership, const struct module *module);

enum owner ownership_judge(struct ownership *ownership, const struct contents *dyn);

#endif
