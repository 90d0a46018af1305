/* The five questions about a hand, behind one signature. */
#ifndef TESTS_SUBSET_QUESTIONS_H
#define TESTS_SUBSET_QUESTIONS_H

#include "chengxiang/subset.h"
#include "tests/support/suite.h"

typedef enum { REACH, WITHIN, FEWEST, MOST, SPLIT, QUESTIONS } question;

/* REACH has the outcomes 0 and 1. SPLIT ignores the total. */
cx_status ask(fmpq_poly_t law, question asked, const cx_hands *hands, ulong total);

#endif
