/* The savings. No answer depends on them, and a store can switch each off alone. */
#ifndef CX_MODEL_SAVINGS_H
#define CX_MODEL_SAVINGS_H

enum {
    CX_SAVING_CLASSES = 1,
    CX_SAVING_IDENTITIES = 1 << 1,
    CX_SAVING_NAMES = 1 << 2,
    CX_SAVING_TRIALS = 1 << 3,
    CX_SAVING_GROUPS = 1 << 4,
    CX_SAVING_FORGETTING = 1 << 5,
    CX_SAVING_DIAGRAMS = 1 << 6,
    CX_SAVING_STATES_FIRST = 1 << 7, /* without it, the diagrams go before the explicit states */
    CX_SAVING_REGIONS = 1 << 8,
    CX_SAVING_DEALS = 1 << 9,
    CX_SAVING_POOLS = 1 << 10,
    CX_SAVING_ORBITS = 1 << 11,
    CX_SAVING_EXCHANGE = 1 << 12,
    CX_SAVING_REPLAYS = 1 << 13,
    CX_SAVING_PATIENCE = 1 << 14, /* what pays only in a large attempt waits for one */
    CX_SAVING_COLUMNS = 1 << 15,
    CX_SAVING_CONTROL = 1 << 16,
    CX_SAVING_WORKLISTS = 1 << 17,
    CX_SAVING_ENDINGS = 1 << 18,
    CX_SAVING_SINKING = 1 << 19,
    CX_SAVING_SUMSETS = 1 << 20,

    CX_SAVING_COUNT = 21,
    CX_SAVING_ALL = (1 << CX_SAVING_COUNT) - 1,
};

#endif
