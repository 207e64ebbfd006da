// What the call tree and the flame graph share. Their items are the frames of a CallTree.
#ifndef CALLSIFT_BROWSE_PAGES_STACKS_H
#define CALLSIFT_BROWSE_PAGES_STACKS_H

#include "../page.h"

// Adds the columns and the remark. If there is no tree to show, it explains that.
bool stacks_begin(Page *page);

static inline const CallTree *stacks_tree(const Page *page)
{
    return page->cached->trees[page->reversed];
}

static inline FrameId stacks_parent(const Page *page, FrameId frame)
{
    return stacks_tree(page)->stacks.frames.items[frame].parent;
}

void stacks_describe(const Page *page, FrameId frame, Entry *row);

// The widest frame of the function that the user was on, or else ID_NONE.
FrameId stacks_find_start(const Page *page);

// Turns the tree over.
void stacks_reverse(Page *page);

#endif
