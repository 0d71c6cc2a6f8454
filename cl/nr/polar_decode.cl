// The polar decoder, in both families: CRC-aided successive-cancellation list decoding with min-sum updates.
//
// A work-group decodes one block. The work-items share the positions of a tree node, and the vector lanes are the
// paths. Every work-item keeps its own copy of the list, and takes the same decisions.
//
// Pruning reorders the paths, but copies no likelihoods.
// Each node instead reports `origins`: for each present path, the lane that held its ancestor at the node's entry.
#include "nr/path_list.cl"
#include "nr/work_group.cl"

#define LONGEST_MOTHER_CODE 512
#define TREE_LEVELS 10
#define POLAR_CRC_BITS 24
#define MOST_INFORMATION_BITS 164

// The likelihood of a shortened bit, which outweighs all the received bits together.
#define CERTAIN_ZERO (1 << 17)

// A GPU has little local memory, so the `group` kernel stores its ratios in 16 bits. Only a certain bit saturates.
#if WIDTH == 1
typedef short8 stored_ratios;
#define STORED(ratios) convert_short8_sat(ratios)
#else
typedef per_path stored_ratios;
#define STORED(ratios) (ratios)
#endif

enum { ENTER_LEFT, ENTER_RIGHT, COMBINE, FROZEN, REPETITION, END };

// An operation on the node that has `size` positions from `first` on.
typedef struct {
    ushort operation, first, size;
} TreeStep;

typedef struct {
    uint source;    // the bit's index in the message followed by the CRC
    uint syndrome;  // what a 1 adds to the CRC's syndrome
} InformationEntry;

typedef struct {
    uint length;
    local int* root;             // the mother codeword's log-likelihood ratios, which all paths share
    local stored_ratios* inner;  // the ratios of the current node of each smaller size, from index `size` on
    local uchar* partial_sums;   // the codewords of the finished nodes, with bit p for path p
    local uchar8* left_origins;  // a stack of the origins of the left children whose right siblings are not finished
} Tree;

typedef struct {
    per_path metrics, syndromes, origins;
} List;

INLINE per_path ratio_at(const Tree* tree, uint size, uint i) {
    return size == tree->length ? (per_path)tree->root[i] : convert_int8(tree->inner[size + i]);
}

// Sums the copies of each mother bit. Returns how many of this work-item's sums carry information.
INLINE uint recover_mother_code(const Tree* tree, global const char* soft_bits, uint coded_bits,
                                global const int* first_copies, bool shortened) {
    uint received = 0;
    FOR_EACH_OWN (n, tree->length) {
        int sum = 0;
        for (uint copy = (uint)first_copies[n]; copy < coded_bits; copy += tree->length) {
            sum += soft_bits[copy];
        }
        received += sum != 0;
        tree->root[n] = shortened && first_copies[n] < 0 ? CERTAIN_ZERO : sum;
    }
    return received;
}

// The left child's codeword is the XOR of the node's two halves.
INLINE void enter_left(const Tree* tree, uint size) {
    FOR_EACH_OWN (i, size / 2) {
        const per_path a = ratio_at(tree, size, i), b = ratio_at(tree, size, size / 2 + i);
        tree->inner[size / 2 + i] = STORED(max(min(a, b), -max(a, b)));  // sign(a) sign(b) min(|a|, |b|)
    }
}

// With the left child's codeword known, both halves of the node are copies of the right child's codeword.
INLINE void enter_right(const Tree* tree, uint first, uint size, per_path origins) {
    FOR_EACH_OWN (i, size / 2) {
        const per_path a = inherited(ratio_at(tree, size, i), origins);
        const per_path b = inherited(ratio_at(tree, size, size / 2 + i), origins);
        const per_path left_bits = (per_path)tree->partial_sums[first + i] & (per_path)1 << PATH_NUMBERS;
        tree->inner[size / 2 + i] = STORED(left_bits != 0 ? b - a : b + a);
    }
}

// Turns the children's codewords into the node's codeword. `origins` are the right child's.
INLINE void combine(const Tree* tree, uint first, uint size, per_path origins) {
    local uchar* sums = tree->partial_sums + first;
    FOR_EACH_OWN (i, size / 2) {
        sums[i] = packed_paths((per_path)sums[i] >> origins) ^ sums[size / 2 + i];
    }
}

// A leaf's codeword is all zeros or all ones. Each ratio that contradicts the codeword costs its magnitude.
// Returns the costs of zeros in the lower half, and the costs of ones in the upper half.
INLINE int16 leaf_costs(const Tree* tree, uint size) {
    per_path of_zeros = 0, of_ones = 0;
    for (uint i = 0; i < size; ++i) {
        const per_path ratio = convert_int8(tree->inner[size + i]);
        of_zeros -= min(ratio, (per_path)0);
        of_ones += max(ratio, (per_path)0);
    }
    return (int16)(of_zeros, of_ones);
}

INLINE void fill_leaf(const Tree* tree, uint first, uint size, uchar bits) {
    FOR_EACH_OWN (i, size) {
        tree->partial_sums[first + i] = bits;
    }
}

// Walks the tree. `choices` receives the survivors' candidate numbers at each information bit.
INLINE List search_tree(const Tree* tree, global const TreeStep* schedule, global const InformationEntry* information,
                        uint list_size, local uchar8* choices) {
    List list = {PATH_NUMBERS == 0 ? (per_path)0 : (per_path)NO_PATH, (per_path)0, PATH_NUMBERS};
    uint depth = 0, decided = 0;
    for (; schedule->operation != END; ++schedule) {
        const uint operation = schedule->operation, first = schedule->first, size = schedule->size;
        if (operation == ENTER_LEFT) {
            enter_left(tree, size);
        } else if (operation == ENTER_RIGHT) {
            enter_right(tree, first, size, list.origins);
            if (LOCAL_ID == 0) {
                tree->left_origins[depth] = convert_uchar8(list.origins);
            }
            ++depth;
        } else if (operation == COMBINE) {
            combine(tree, first, size, list.origins);
            list.origins = inherited(convert_int8(tree->left_origins[--depth]), list.origins);
        } else if (operation == FROZEN) {
            list.metrics += leaf_costs(tree, size).lo;
            list.origins = PATH_NUMBERS;
            fill_leaf(tree, first, size, 0);
        } else {
            const int16 costs = leaf_costs(tree, size);
            const per_path candidates = split_and_prune(&list.metrics, costs.lo, costs.hi, list_size);
            const per_path bits = candidates >> 3;
            list.origins = candidates & 7;
            list.syndromes = inherited(list.syndromes, list.origins) ^ (-bits & (int)information[decided].syndrome);
            fill_leaf(tree, first, size, packed_paths(bits));
            if (LOCAL_ID == 0) {
                choices[decided] = convert_uchar8(candidates);
            }
            ++decided;
        }
        BARRIER();
    }
    return list;
}

// Returns the lane of the likeliest path with a valid CRC, or else that of the likeliest path.
INLINE uint best_path(const List* list, uint valid_syndrome, bool* crc_ok) {
    const per_path valid = list->syndromes == (int)valid_syndrome & list->metrics < NO_PATH;
    const per_path ranks = valid ? list->metrics : list->metrics + NO_PATH;
    const int best = least_of_paths(ranks * PATHS + PATH_NUMBERS);
    *crc_ok = best / PATHS < NO_PATH;
    return (uint)best % PATHS;
}

// Follows a path back through its choices, and packs the message's bits. `bytes` is scratch for the message and CRC.
INLINE void trace_back(uint path, local const uchar* choices, global const InformationEntry* information,
                       uint message_bits, local uchar* bytes, global uchar* message) {
    for (uint i = 0; i < CEIL_DIV(MOST_INFORMATION_BITS, 8); ++i) {
        bytes[i] = 0;
    }
    for (uint bit = message_bits + POLAR_CRC_BITS; bit-- > 0;) {
        const uint candidate = choices[bit * PATHS + path], source = information[bit].source;
        bytes[source / 8] |= (uchar)((source < message_bits ? candidate / PATHS : 0) << (7 - source % 8));
        path = candidate % PATHS;
    }
    for (uint i = 0; i < CEIL_DIV(message_bits, 8); ++i) {
        message[i] = bytes[i];
    }
}

// `length` is the mother code's. A result is one byte, which is 1 if the CRC holds.
kernel void polar_decode(long blocks, global const char* input, long in_offset, global uchar* output, long out_offset,
                         global uchar* results, long results_offset, uint valid_syndrome,
                         global const int* first_copies, global const TreeStep* schedule,
                         global const InformationEntry* information, uint message_bits, uint coded_bits, uint length,
                         uint shortened, uint list_size) {
    local int root[LONGEST_MOTHER_CODE];
    local stored_ratios inner[LONGEST_MOTHER_CODE];
    local uchar partial_sums[LONGEST_MOTHER_CODE];
    local uchar8 choices[MOST_INFORMATION_BITS];
    local uchar8 left_origins[TREE_LEVELS];
    local uchar message_bytes[CEIL_DIV(MOST_INFORMATION_BITS, 8)];
    local float2 shares[MOST_ITEMS];
    const Tree tree = {length, root, inner, partial_sums, left_origins};
    FOR_EACH_TASK (block, blocks) {
        const uint own =
            recover_mother_code(&tree, input + in_offset + block * coded_bits, coded_bits, first_copies, shortened);
        const float received = reduce_sums(shares, (float2)(own, 0)).x;
        const List list = search_tree(&tree, schedule, information, list_size, choices);
        if (LOCAL_ID == 0) {
            bool crc_ok;
            trace_back(best_path(&list, valid_syndrome, &crc_ok), (local const uchar*)choices, information,
                       message_bits, message_bytes, output + out_offset + block * CEIL_DIV(message_bits, 8));
            // Without enough received bits, ties choose the message of zeros, whose CRC may well hold.
            results[results_offset + block] = crc_ok && received >= (float)(message_bits + POLAR_CRC_BITS);
        }
        BARRIER();
    }
}
