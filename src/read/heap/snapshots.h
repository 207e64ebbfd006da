// What becomes of the snapshots of a Massif file: one moment of the heap is chosen, or, where
// --xtree-memory wrote the file, each is an event.
#ifndef CALLSIFT_READ_HEAP_SNAPSHOTS_H
#define CALLSIFT_READ_HEAP_SNAPSHOTS_H

#include "stacks.h"

typedef struct {
    Id parent; // the callee; ID_NONE for the root, which stands for the allocator
    HeapFrame frame;
    uint64_t children_left;
    Cost bytes_left; // not passed on to a child: stacks that end here
} HeapNode;

// Parents come before their children. Empty for a snapshot that has no tree.
typedef VECTOR(HeapNode) HeapTree;

typedef struct {
    Loader *loader;
    Snapshot largest, chosen; // `kind` is NULL while there is none
    HeapTree chosen_tree;
    bool saw_tree;
    bool is_xtree;
    uint32_t quantities; // how many of an xtree's came so far
    HeapStacks stacks;
    HeapStackList list;
} Snapshots;

// Takes a whole snapshot, and may swap its tree for a spare one.
bool snapshots_add(Snapshots *snapshots, const Snapshot *snapshot, HeapTree *tree);

// Fills the profile.
bool snapshots_finish(Snapshots *snapshots);

#endif
