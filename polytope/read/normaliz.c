/* Normaliz's .in files, as far as they give inequalities and equations. The constant of a row comes
 * last. A file without any constant is a cone, and the polytope is its slice of degree 1. */
#include "polytope/read/normaliz.h"

#include "polytope/read/linear.h"

#include <string.h>
#include <strings.h>

enum { EQUATION = 1, CONSTANT = 2, STRICT = 4, HOMOGENEOUS = 8 };

typedef struct {
    cx_scanner *in;
    slong variables; /* negative until it is known */
    bool inhomogeneous, has_inequalities, nonnegative, total_degree, keeps_grading;
    cx_numbers grading;
} reader;

/* Notes the number of variables, which the first item may be the first to show. */
static cx_status
learn_variables(reader *self, slong variables)
{
    if (self->variables >= 0 || variables < 0)
        return CX_OK;
    self->variables = variables;
    return cx_start_polytope(self->in, variables);
}

static cx_status
read_matrix(reader *self, int flags)
{
    cx_scanner *in = self->in;
    const bool constant = (flags & CONSTANT) != 0;
    slong rows = 0, columns = self->variables < 0 ? -1 : self->variables + constant;
    cx_status status = cx_scan_normaliz_matrix(&rows, &columns, in);

    self->inhomogeneous |= (flags & (CONSTANT | STRICT)) != 0;
    self->has_inequalities |= (flags & EQUATION) == 0;
    if (status == CX_OK)
        status = learn_variables(self, columns - constant);
    for (slong i = 0; status == CX_OK && i < rows; i++) {
        for (slong j = 0; j < columns; j++)
            fmpq_swap(in->row.items + (j < self->variables ? j + 1 : 0),
                      in->matrix.items + i * columns + j);
        status =
            cx_commit_relation(in, (cx_relation){(flags & EQUATION) == 0, (flags & STRICT) != 0});
    }
    return status;
}

static cx_status
read_vector(reader *self)
{
    slong columns = self->variables;
    cx_status status = cx_scan_normaliz_vector(&columns, self->in);

    return status == CX_OK ? learn_variables(self, columns) : status;
}

static cx_status
read_signs(reader *self, int flags)
{
    cx_scanner *in = self->in;
    const char *start = in->at;
    cx_status status = read_vector(self);

    self->inhomogeneous |= flags == STRICT;
    self->has_inequalities = true;
    for (slong i = 0; status == CX_OK && i < self->variables; i++) {
        const fmpq *sign = in->matrix.items + i;

        if (fmpq_is_pm1(sign))
            status = cx_add_sign_row(in, i + 1, fmpq_sgn(sign), flags == STRICT);
        else if (!fmpq_is_zero(sign))
            status =
                cx_reject_at(in, start, "a sign is 1, -1 or 0, but number %ld is not", (long)i + 1);
    }
    return status;
}

static cx_status
read_grading(reader *self, int flags)
{
    cx_status status;

    (void)flags;
    if (self->grading.count > 0)
        return cx_reject(self->in, "the file has a second grading");
    if ((status = read_vector(self)) == CX_OK) {
        self->grading = self->in->matrix;
        self->in->matrix = (cx_numbers){0};
    }
    return status;
}

static cx_status
scan_indexed_variable(slong *res, cx_linear *linear)
{
    cx_scanner *in = linear->in;
    cx_status status;

    if (!cx_accept(in, "x["))
        return cx_expected(in, "a variable such as x[1]");
    status = cx_scan_integer(res, in, 1, *(slong *)linear->data, "the index of x");
    cx_skip_space(in);
    return status != CX_OK || cx_accept(in, "]") ? status : cx_expected(in, "']'");
}

/* Both of these leave the left side minus the right in the working row. */
static cx_status
scan_symbolic(cx_relation *relation, cx_scanner *in, slong variables)
{
    cx_linear linear = {.in = in,
                        .skip = cx_skip_normaliz_filler,
                        .scan_variable = scan_indexed_variable,
                        .data = &variables,
                        .exponents = true};
    cx_status status = cx_scan_linear(&linear);
    const size_t left = linear.count;

    if (status == CX_OK)
        status =
            cx_accept_relation(relation, in) ? cx_scan_linear(&linear) : cx_expected_relation(in);
    if (status == CX_OK && !cx_accept(in, ";"))
        status = cx_expected(in, "';' after the constraint");
    if (status == CX_OK && (status = cx_add_terms(&linear, 0, left, false)) == CX_OK)
        status = cx_add_terms(&linear, left, linear.count, true);
    cx_linear_clear(&linear);
    return status;
}

static cx_status
scan_tabular(cx_relation *relation, cx_scanner *in, slong variables)
{
    cx_status status = CX_OK;

    for (slong j = 1; status == CX_OK && j <= variables; j++) {
        status = cx_scan_number(in->row.items + j, in);
        cx_skip_normaliz_filler(in);
    }
    if (status == CX_OK)
        status = cx_accept_relation(relation, in) ? cx_scan_number(in->row.items, in)
                                                  : cx_expected_relation(in);
    fmpq_neg(in->row.items, in->row.items);
    return status;
}

/* In hom_constraints, the right side is the coefficient of the last variable. */
static cx_status
read_constraints(reader *self, int flags)
{
    cx_scanner *in = self->in;
    const bool homogeneous = flags == HOMOGENEOUS;
    slong count = 0;
    cx_status status;
    bool symbolic;

    if (self->variables <= 0)
        return cx_reject(in, "constraints need a number after 'amb_space'");
    status = cx_scan_integer(&count, in, 0, CX_LARGEST_COUNT, "the number of constraints");
    cx_skip_normaliz_filler(in);
    symbolic = cx_accept_word(in, "symbolic");
    for (slong i = 0; status == CX_OK && i < count; i++) {
        cx_relation relation = {0};

        cx_skip_normaliz_filler(in);
        status =
            (symbolic ? scan_symbolic : scan_tabular)(&relation, in, self->variables - homogeneous);
        if (status == CX_OK && homogeneous && relation.strict)
            return cx_reject(in, "hom_constraints cannot be strict");
        if (homogeneous)
            fmpq_swap(in->row.items, in->row.items + self->variables);
        self->inhomogeneous |= relation.strict || !fmpq_is_zero(in->row.items);
        self->has_inequalities |= relation.direction != 0;
        if (status == CX_OK)
            status = cx_commit_relation(in, relation);
    }
    return status;
}

static cx_status
pass_parameter(reader *self, int flags)
{
    cx_status status;
    fmpq_t value;

    (void)flags;
    fmpq_init(value);
    status = cx_scan_number(value, self->in);
    fmpq_clear(value);
    return status;
}

static const struct {
    const char *name;
    cx_status (*read)(reader *self, int flags);
    int flags;
} items[] = {
    {"inequalities", read_matrix, 0},
    {"equations", read_matrix, EQUATION},
    {"inhom_inequalities", read_matrix, CONSTANT},
    {"inhom_equations", read_matrix, CONSTANT | EQUATION},
    {"strict_inequalities", read_matrix, STRICT},
    {"constraints", read_constraints, 0},
    {"hom_constraints", read_constraints, HOMOGENEOUS},
    {"signs", read_signs, 0},
    {"strict_signs", read_signs, STRICT},
    {"grading", read_grading, 0},
    {"expansion_degree", pass_parameter, 0},
    {"nr_coeff_quasipol", pass_parameter, 0},
    {"face_codim_bound", pass_parameter, 0},
};

static bool
accept_any(cx_scanner *in, const char *const *words)
{
    while (*words != NULL && !cx_accept_word(in, *words))
        words++;
    return *words != NULL;
}

static cx_status
refuse_item(cx_scanner *in, int length)
{
    static const char *const generators[] = {
        "polytope",      "vertices", "cone",       "cone_and_lattice", "integral_closure", "monoid",
        "normalization", "subspace", "polyhedron", "extreme_rays",     "rees_algebra",     NULL};
    static const char *const congruences[] = {"congruences", "inhom_congruences", NULL};
    const char *word = in->at;
    cx_scanner next = *in;

    if (accept_any(&next, generators))
        return cx_reject(in, "'%.*s' is " CX_NO_VERTICES, length, word);
    if (accept_any(&next, congruences))
        return cx_reject(in, "'%.*s' changes the lattice; a congruence is not supported", length,
                         word);
    return cx_reject(in, "the Normaliz input type '%.*s' is not supported", length, word);
}

/* A word with a capital is a goal or an algorithm, and leaves the polytope alone. Normaliz takes
 * the grading as written for these goals. */
static cx_status
read_item(reader *self)
{
    static const char *const literal_grading[] = {"NoGradingDenom",
                                                  "LatticePoints",
                                                  "NumberLatticePoints",
                                                  "EhrhartSeries",
                                                  "EhrhartQuasiPolynomial",
                                                  "Volume",
                                                  NULL};
    cx_scanner *in = self->in;
    const size_t length = cx_word_length(in->at);

    for (size_t i = 0; i < CX_COUNT(items); i++)
        if (cx_accept_word(in, items[i].name))
            return items[i].read(self, items[i].flags);
    if (length == 0)
        return cx_expected(in, "an input type such as 'inequalities'; check the counts before it");
    if (cx_accept_word(in, "nonnegative"))
        self->nonnegative = true;
    else if (cx_accept_word(in, "no_pos_orth_def"))
        self->has_inequalities = true;
    else if (cx_accept_word(in, "total_degree"))
        self->total_degree = true;
    else if (accept_any(in, literal_grading))
        self->keeps_grading = true;
    else if (*in->at >= 'A' && *in->at <= 'Z' &&
             strncasecmp(in->at, "nonneg", strlen("nonneg")) != 0)
        in->at += length;
    else if (!cx_accept_word(in, "verbose"))
        return refuse_item(in, (int)length);
    return CX_OK;
}

/* Dividing the grading by its gcd on the cone's lattice dilates the slice by that gcd, which is the
 * least dilate whose affine hull has a lattice point. */
static cx_status
divide_grading(cx_scanner *in)
{
    cx_polytope *slice = in->polytope;
    cx_status status = cx_polytope_describe(slice, in->ctx);
    fmpz_t gcd;

    fmpz_init_set_ui(gcd, 1);
    for (slong i = 0;
         status == CX_OK && slice->shape == CX_SHAPE_BOUNDED && i < slice->factor_count; i++)
        fmpz_lcm(gcd, gcd, cx_body_stride(&slice->factors[i].body));
    if (!fmpz_is_one(gcd) &&
        (status = cx_polytope_dilate(&in->polytope, slice, gcd, in->ctx)) == CX_OK)
        cx_polytope_free(slice);
    fmpz_clear(gcd);
    return status;
}

static cx_status
finish(reader *self)
{
    cx_scanner *in = self->in;
    cx_status status = CX_OK;

    if (self->variables < 0)
        return cx_expected(in, "a matrix in brackets, which 'amb_space auto' needs");
    if (self->nonnegative || !self->has_inequalities)
        for (slong i = 1; status == CX_OK && i <= self->variables; i++)
            status = cx_add_sign_row(in, i, 1, 0);
    if (status != CX_OK || self->inhomogeneous)
        return status;
    if (self->total_degree == (self->grading.count > 0))
        return cx_reject(in, "with no constants this file is a cone, which needs one 'grading' to "
                             "give a polytope");
    fmpq_set_si(in->row.items, -1, 1);
    for (slong i = 0; i < self->variables; i++) {
        fmpq_one(in->row.items + i + 1);
        if (!self->total_degree)
            fmpq_swap(in->row.items + i + 1, self->grading.items + i);
    }
    status = cx_commit_row(in, true);
    return status != CX_OK || self->keeps_grading ? status : divide_grading(in);
}

bool
cx_is_normaliz(cx_scanner in)
{
    cx_skip_normaliz_filler(&in);
    return cx_accept_word(&in, "amb_space");
}

cx_status
cx_read_normaliz(cx_scanner *in)
{
    reader self = {.in = in, .variables = -1};
    cx_status status = CX_OK;
    slong variables = -1;

    cx_skip_normaliz_filler(in);
    cx_accept_word(in, "amb_space");
    cx_skip_normaliz_filler(in);
    if (!cx_accept_word(in, "auto") &&
        (status = cx_scan_integer(&variables, in, 1, CX_LARGEST_COUNT, "the dimension")) == CX_OK)
        status = learn_variables(&self, variables);
    for (cx_skip_normaliz_filler(in); status == CX_OK && *in->at != '\0';
         cx_skip_normaliz_filler(in))
        status = read_item(&self);
    if (status == CX_OK)
        status = finish(&self);
    cx_numbers_resize(&self.grading, 0, in->ctx);
    cx_free(self.grading.items, in->ctx);
    return status;
}
