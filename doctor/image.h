/* SPDX-License-Identifier: GPL-3.0-or-later */
/* An executable or shared library on disk, read through libelf and never loaded. */
#ifndef ARCTALLY_DOCTOR_IMAGE_H
#define ARCTALLY_DOCTOR_IMAGE_H

#include "base/cursor.h"

#include <gelf.h>
#include <sys/stat.h>

struct section {
    const char *name;
    Elf_Scn *handle;
    GElf_Shdr header;
};

struct image {
    const char *path;
    struct stat status;
    int fd;
    Elf *elf;
    GElf_Ehdr header;
    struct section *sections;
    size_t section_count;
    GElf_Rela *relocations; /* Those that name no symbol, by address. */
    size_t relocation_count;
};

/* Why a file cannot be examined. The cause follows the file's name in a sentence. */
struct refusal {
    const char *cause, *remedy;
};

/* Opens a whole 64-bit executable or library, of any architecture. Null if it is anything else. */
struct image *image_open(const char *path, struct refusal *refusal);

/* Gives back the descriptor. What has been read stays valid, and nothing more can be read. */
void image_let_go(struct image *image);

bool image_is_native(const struct image *image);
const char *image_machine(const struct image *image);

/* The first of that name or type, or null. */
const struct section *image_section(const struct image *image, const char *name);
const struct section *image_section_of_type(const struct image *image, GElf_Word type);

/* Over a section's bytes, in the image's byte order. Empty for null. */
struct cursor image_read(const struct image *image, const struct section *section);

/* From an address to the end of its section. Empty if the file has no bytes there. */
struct cursor image_read_at(const struct image *image, uint64_t address);

/* The pointer at an address, as it would be if the image were loaded at 0. */
uint64_t image_pointer_at(const struct image *image, uint64_t address);

/* A name in the string table that a section is linked to. Never null. */
const char *image_name(const struct image *image, const struct section *section, size_t offset);

/* The texts of all dynamic entries with that tag. The list ends with null. */
const char **image_dynamic_texts(const struct image *image, GElf_Sxword tag);

#endif
