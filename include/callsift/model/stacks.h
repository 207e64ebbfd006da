// A tree of call stacks. A frame stands for the stack that leads to it, and its cost is that of
// the stacks that end there. A parent's id is always below its children's.
#ifndef CALLSIFT_MODEL_STACKS_H
#define CALLSIFT_MODEL_STACKS_H

#include "callsift/base/hash.h"
#include "callsift/model/cost.h"

typedef Id FrameId;

typedef struct {
    FrameId parent; // ID_NONE at the base of a stack
    Id item;        // a function in a profile, a node in a call graph
    uint32_t line;  // where in the item the stack goes on or ends; 0 if unknown
    Id file;        // of that line if it was inlined; otherwise NAME_EMPTY, which is 0
} Frame;

// Which figures of an estimated frame are not certain. Its width includes the frames above it.
typedef enum { GUESSED_WIDTH = 1 << 0, GUESSED_SELF = 1 << 1 } Guess;

typedef struct {
    KEY_TABLE(Frame) frames;
    CostTable self;
    VECTOR(uint8_t) guesses; // by frame, up to the last that has any
} StackTree;

StackTree stack_tree_new(Arena *arena, uint32_t width);
FrameId stack_tree_frame(Arena *arena, StackTree *tree, Frame frame);

static inline unsigned stack_tree_guesses(const StackTree *tree, FrameId frame)
{
    return frame < tree->guesses.count ? tree->guesses.items[frame] : 0;
}

// Adds to a frame's guesses.
void stack_tree_doubt(Arena *arena, StackTree *tree, FrameId frame, unsigned guesses);

// A copy without lines in which each item is replaced by map[item], and equal stacks are one.
// Where skipped[map[item]], the frame is left out and its parent takes its cost; a stack of
// nothing but such frames keeps its first. `skipped` may be NULL.
StackTree stack_tree_map(Arena *arena, const StackTree *tree, const Id *map, const bool *skipped);

// For each frame, whether its item is also in a frame below it.
bool *stack_tree_repeats(Arena *arena, const StackTree *tree, uint32_t item_count);

// For each item, the cost of the stacks that hold it, counted once for each stack.
CostTable stack_tree_inclusive(Arena *arena, const StackTree *tree, uint32_t item_count);

// The cost of each frame together with all frames above it.
CostTable stack_tree_widths(Arena *arena, const StackTree *tree);

#endif
