/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The formats of a coverage report. Names and paths may hold any bytes; each format keeps them
 * text. The caller checks the stream for errors. */
#ifndef ARCTALLY_REPORT_FORMATS_H
#define ARCTALLY_REPORT_FORMATS_H

#include "report/coverage/coverage.h"

#include <stdio.h>

/* A row for each file. If `top` is not 0, only for so many: those with the most missed lines. */
void coverage_write_text(FILE *out, const struct coverage *coverage, size_t top);
void coverage_write_markdown(FILE *out, const struct coverage *coverage, size_t top);
void coverage_write_csv(FILE *out, const struct coverage *coverage, size_t top);

/* Every line. */
void coverage_write_json(FILE *out, const struct coverage *coverage);
void coverage_write_lcov(FILE *out, const struct coverage *coverage);
void coverage_write_cobertura(FILE *out, const struct coverage *coverage);
void coverage_write_sonarqube(FILE *out, const struct coverage *coverage);

#endif
