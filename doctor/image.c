/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "doctor/image.h"

#include "cli/memory.h"
#include "cli/names.h"
#include "doctor/findings.h"
#include "store/file.h"

#include <errno.h>
#include <fcntl.h>
#include <link.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* The linker's name for the doctor's own header. */
extern const ElfW(Ehdr) __ehdr_start;

static const char NAME_THE_PROGRAM[] = "name the executable or shared library that the linker made";

static bool refuse(struct refusal *refusal, const char *cause, const char *remedy)
{
    *refusal = (struct refusal){cause, remedy};
    return false;
}

static bool refuse_foreign(const struct image *image, struct refusal *refusal)
{
    char start[2];
    if (pread(image->fd, start, sizeof start, 0) != sizeof start || memcmp(start, "#!", 2) != 0)
        return refuse(refusal, "is not an ELF program", NAME_THE_PROGRAM);
    const char *real = xasprintf("%s/.libs/%s", name_folder(image->path), name_base(image->path));
    if (access(real, F_OK) == 0)
        return refuse(refusal, "is a script that libtool made",
                      xasprintf("name the program itself: arctally-doctor %s", quoted(real)));
    return refuse(refusal, "is a script, and only compiled code has counters",
                  "name the program that it starts; for an interpreter, name its compiled modules");
}

static bool check_header(struct image *image, struct refusal *refusal)
{
    if (elf_kind(image->elf) == ELF_K_AR)
        return refuse(refusal, "is an archive of object files", NAME_THE_PROGRAM);
    if (!gelf_getehdr(image->elf, &image->header))
        return refuse_foreign(image, refusal);
    if (image->header.e_type == ET_REL)
        return refuse(refusal, "is an object file that is not linked yet", NAME_THE_PROGRAM);
    if (image->header.e_type != ET_EXEC && image->header.e_type != ET_DYN)
        return refuse(refusal, "is an ELF file, but no program", NAME_THE_PROGRAM);
    if (gelf_getclass(image->elf) != ELFCLASS64)
        return refuse(refusal, "is a 32-bit program, which arctally cannot profile",
                      "build it for x86-64 or AArch64");
    if (!image->header.e_shoff)
        return refuse(refusal, "has been stripped of its section headers",
                      "name the file as it was linked, or as the ordinary strip leaves it");
    return true;
}

static bool read_sections(struct image *image, struct refusal *refusal)
{
    size_t names;
    bool is_whole = elf_getshdrstrndx(image->elf, &names) == 0;
    uint64_t size = (uint64_t)image->status.st_size;
    for (Elf_Scn *next = NULL; is_whole && (next = elf_nextscn(image->elf, next));) {
        struct section *section = APPEND(image->sections, image->section_count);
        const GElf_Shdr *header = gelf_getshdr(next, &section->header);
        section->handle = next;
        section->name = header ? elf_strptr(image->elf, names, header->sh_name) : NULL;
        is_whole = section->name &&
                   (header->sh_type == SHT_NOBITS ||
                    (header->sh_offset <= size && header->sh_size <= size - header->sh_offset));
    }
    return (is_whole && image->section_count) ||
           refuse(refusal, "is cut short or damaged", "link or copy it again");
}

static int address_order(const void *a, const void *b)
{
    GElf_Addr left = ((const GElf_Rela *)a)->r_offset, right = ((const GElf_Rela *)b)->r_offset;
    return (left > right) - (left < right);
}

static void read_relocations(struct image *image)
{
    const struct section *section = image_section(image, ".rela.dyn");
    Elf_Data *data = section ? elf_getdata(section->handle, NULL) : NULL;
    GElf_Rela relocation;
    for (int i = 0; gelf_getrela(data, i, &relocation); i++)
        if (!GELF_R_SYM(relocation.r_info))
            *APPEND(image->relocations, image->relocation_count) = relocation;
    if (image->relocations)
        qsort(image->relocations, image->relocation_count, sizeof relocation, address_order);
}

static bool read_image(struct image *image, struct refusal *refusal)
{
    if (image->fd < 0)
        return refuse(refusal, xasprintf("cannot be read: %s", strerror(-image->fd)),
                      "give the path of a program that you may read; PATH is not searched");
    if (file_status(image->fd, &image->status) || !S_ISREG(image->status.st_mode))
        return refuse(refusal, "is not a regular file", NAME_THE_PROGRAM);
    elf_version(EV_CURRENT);
    image->elf = elf_begin(image->fd, ELF_C_READ, NULL);
    if (!check_header(image, refusal) || !read_sections(image, refusal))
        return false;
    const struct section *code = image_section(image, ".text");
    return !code || code->header.sh_type != SHT_NOBITS ||
           refuse(refusal, "holds only debug information", NAME_THE_PROGRAM);
}

struct image *image_open(const char *path, struct refusal *refusal)
{
    struct image *image = xcalloc(1, sizeof *image);
    image->path = path;
    image->fd = file_open(path, O_RDONLY);
    if (!read_image(image, refusal)) {
        image_let_go(image);
        return NULL;
    }
    read_relocations(image);
    return image;
}

void image_let_go(struct image *image)
{
    elf_cntl(image->elf, ELF_C_FDDONE);
    if (image->fd >= 0)
        close(image->fd);
    image->fd = -1;
}

bool image_is_native(const struct image *image)
{
    return image->header.e_machine == __ehdr_start.e_machine;
}

const char *image_machine(const struct image *image)
{
    switch (image->header.e_machine) {
    case EM_X86_64:
        return "x86-64";
    case EM_AARCH64:
        return "AArch64";
    case EM_PPC64:
        return "POWER";
    case EM_RISCV:
        return "RISC-V";
    case EM_S390:
        return "IBM Z";
    default:
        return xasprintf("ELF machine %u", image->header.e_machine);
    }
}

const struct section *image_section(const struct image *image, const char *name)
{
    for (size_t i = 0; i < image->section_count; i++)
        if (strcmp(image->sections[i].name, name) == 0)
            return &image->sections[i];
    return NULL;
}

const struct section *image_section_of_type(const struct image *image, GElf_Word type)
{
    for (size_t i = 0; i < image->section_count; i++)
        if (image->sections[i].header.sh_type == type)
            return &image->sections[i];
    return NULL;
}

struct cursor image_read(const struct image *image, const struct section *section)
{
    const Elf_Data *data = section ? elf_rawdata(section->handle, NULL) : NULL;
    struct cursor cursor =
        cursor_over(data && data->d_buf ? (struct span){data->d_buf, data->d_size}
                                        : (struct span){(const uint8_t *)"", 0});
    cursor.big_endian = image->header.e_ident[EI_DATA] == ELFDATA2MSB;
    return cursor;
}

struct cursor image_read_at(const struct image *image, uint64_t address)
{
    for (size_t i = 0; i < image->section_count; i++) {
        const GElf_Shdr *header = &image->sections[i].header;
        if (header->sh_type == SHT_PROGBITS && header->sh_flags & SHF_ALLOC &&
            address - header->sh_addr < header->sh_size) {
            struct cursor cursor = image_read(image, &image->sections[i]);
            cursor_span(&cursor, address - header->sh_addr);
            return cursor;
        }
    }
    return image_read(image, NULL);
}

/* Some linkers leave the place itself zero. */
uint64_t image_pointer_at(const struct image *image, uint64_t address)
{
    const GElf_Rela key = {.r_offset = address}, *found = NULL;
    if (image->relocations)
        found =
            bsearch(&key, image->relocations, image->relocation_count, sizeof key, address_order);
    struct cursor cursor = image_read_at(image, address);
    return found ? (uint64_t)found->r_addend : cursor_u64(&cursor);
}

const char *image_name(const struct image *image, const struct section *section, size_t offset)
{
    const char *name = elf_strptr(image->elf, section->header.sh_link, offset);
    return name ? name : "";
}

const char **image_dynamic_texts(const struct image *image, GElf_Sxword tag)
{
    const struct section *section = image_section_of_type(image, SHT_DYNAMIC);
    const char **texts = NULL;
    size_t count = 0;
    GElf_Dyn entry;
    for (int i = 0; section && gelf_getdyn(elf_getdata(section->handle, NULL), i, &entry); i++)
        if (entry.d_tag == tag)
            *APPEND(texts, count) = image_name(image, section, entry.d_un.d_val);
    *APPEND(texts, count) = NULL;
    return texts;
}
