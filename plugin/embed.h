/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Puts a copy of the runtime into objects whose link may never hear of us.
 *
 * libtool links a shared library with the compiler that it was configured for, whatever its command
 * line names, so an installed libtool drops the launcher. An object that libtool compiles for such
 * a library therefore carries the library's runtime in a COMDAT group, of which a link keeps one
 * copy. A link through our collect2 keeps none, and takes the runtime that its kind of output
 * needs. */
#ifndef ARCTALLY_PLUGIN_EMBED_H
#define ARCTALLY_PLUGIN_EMBED_H

namespace arctally {

/* Such a link has no plugin either, so with -flto the object's code must be made now. That changes
 * no count, since GCC instruments before it optimises across objects. */
void forgo_lto_if_needed();

/* Call it last, for an object that has a table. `plugin_path` leads to the runtime's assembly. */
void embed_runtime_if_needed(const char *plugin_path);

} // namespace arctally

#endif
