/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
#include "runtime/output/origin.h"

#include "base/checksum.h"
#include "runtime/count/module.h"
#include "runtime/process/log.h"
#include "runtime/process/settings.h"
#include "store/path.h"

#include <link.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/random.h>
#include <sys/syscall.h>
#include <sys/utsname.h>
#include <time.h>
#include <unistd.h>

/* The first that is set counts. MPI's come before the schedulers', since every rank that mpiexec
 * starts inherits the scheduler's rank of the batch script; and Flux's, since it is often
 * started inside another scheduler's job. */
static const char *const RANK_VARIABLES[] = {
    "OMPI_COMM_WORLD_RANK", "PMI_RANK",     "PMIX_RANK",    "PALS_RANKID", "JSM_NAMESPACE_RANK",
    "FLUX_TASK_RANK",       "SLURM_PROCID", "PBS_VNODENUM", NULL,
};
static const char *const JOB_VARIABLES[] = {
    "FLUX_JOB_ID", "SLURM_JOB_ID", "PBS_JOBID", "LSB_JOBID", "PMIX_NAMESPACE", NULL,
};
static const char *const STEP_VARIABLES[] = {"SLURM_STEP_ID", "LSB_JOBINDEX", NULL};

static const char *module_name = "";
static struct span linker_build_id;
static int64_t start_time;

static struct span find_build_id(struct span notes, size_t alignment)
{
    struct cursor cursor = cursor_over(notes);
    cursor.big_endian = __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__;
    while (cursor_left(&cursor)) {
        uint32_t name_size = cursor_u32(&cursor), size = cursor_u32(&cursor);
        uint32_t type = cursor_u32(&cursor);
        struct span name = cursor_span(&cursor, name_size);
        cursor_span(&cursor, -cursor_offset(&cursor) % alignment);
        struct span body = cursor_span(&cursor, size);
        if (type == NT_GNU_BUILD_ID && name.size == sizeof ELF_NOTE_GNU &&
            memcmp(name.bytes, ELF_NOTE_GNU, name.size) == 0)
            return body;
        cursor_span(&cursor, -cursor_offset(&cursor) % alignment);
    }
    return (struct span){0};
}

static int examine_module(struct dl_phdr_info *module, size_t size, void *own_address)
{
    (void)size;
    bool is_ours = false;
    const ElfW(Phdr) *end = module->dlpi_phdr + module->dlpi_phnum;
    for (const ElfW(Phdr) *part = module->dlpi_phdr; part < end; part++)
        is_ours |= part->p_type == PT_LOAD &&
                   (uintptr_t)own_address - module->dlpi_addr - part->p_vaddr < part->p_memsz;
    if (!is_ours)
        return 0;

    const char *name = *module->dlpi_name ? module->dlpi_name : (const char *)getauxval(AT_EXECFN);
    module_name = name ? name : "";
    for (const ElfW(Phdr) *part = module->dlpi_phdr; part < end && !linker_build_id.size; part++) {
        struct span notes = {(const uint8_t *)(module->dlpi_addr + part->p_vaddr), part->p_memsz};
        if (part->p_type == PT_NOTE)
            linker_build_id = find_build_id(notes, part->p_align == 8 ? 8 : 4);
    }
    return 1;
}

void origin_start(void)
{
    dl_iterate_phdr(examine_module, &start_time);
    start_time = origin_time();
}

void origin_after_fork(void)
{
    start_time = origin_time();
}

/* The variable's name goes to `name`. Empty if none is set. */
static const char *first_value(const char *const *variables, const char **name)
{
    for (; (*name = *variables); variables++) {
        const char *value = settings_variable(*name);
        if (value && *value)
            return value;
    }
    return "";
}

static int64_t find_rank(void)
{
    const char *name, *text = first_value(RANK_VARIABLES, &name), *next = text;
    int64_t rank = 0;
    for (; *next >= '0' && *next <= '9' && rank <= INT32_MAX; next++)
        rank = 10 * rank + (*next - '0');
    if (*text && !*next && rank <= INT32_MAX)
        return rank;
    if (*text)
        log_warning(0, "%s=%s is not a rank, so the counts are kept without one; unset it", name,
                    text);
    return -1;
}

bool origin_identity(struct identity *identity, struct scratch *scratch)
{
    struct utsname system;
    const char *name;
    *identity = (struct identity){
        .module = PATH_JOIN(scratch, module_name),
        .host = PATH_JOIN(scratch, uname(&system) == 0 ? system.nodename : ""),
        .job = PATH_JOIN(scratch, first_value(JOB_VARIABLES, &name)),
        .step = PATH_JOIN(scratch, first_value(STEP_VARIABLES, &name)),
        .label = settings.label,
        .rank = find_rank(),
        .pid = getpid(),
        .started = start_time,
        .written = origin_time(),
    };
    return identity->module && identity->host && identity->job && identity->step;
}

static uint64_t with_number(uint64_t sum, uint64_t number)
{
    return checksum_after(sum, (struct span){(const uint8_t *)&number, sizeof number});
}

/* The linker's id covers the layouts, and saves reading them all at each start. */
uint64_t origin_build(void)
{
    uint64_t sum = with_number(checksum(linker_build_id), module_counter_words());
    for (size_t i = 0; i < module_object_count(); i++)
        sum = with_number(sum, module_object_id(i));
    for (size_t i = 0; !linker_build_id.size && i < module_unit_count(); i++) {
        struct counter_unit unit = module_unit(i);
        sum = checksum_after(with_number(sum, unit.first_word), unit.layout);
    }
    return sum ? sum : 1;
}

uint64_t origin_random(void)
{
    uint64_t random = 0;
    if (syscall(SYS_getrandom, &random, sizeof random, GRND_NONBLOCK) == sizeof random)
        return random;
    /* Early in boot, or under a filter: the stack's address is random too. */
    return with_number(with_number((uintptr_t)&random, (uint64_t)getpid()),
                       (uint64_t)origin_time());
}

int64_t origin_time(void)
{
    struct timespec time = {0};
    clock_gettime(CLOCK_REALTIME, &time);
    return (int64_t)time.tv_sec * 1000000000 + time.tv_nsec;
}
