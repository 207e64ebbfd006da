// The "desc:" lines in which a merged or recorded file keeps what its costs do not show.
// Users store such files: these spellings never change.
#ifndef CALLSIFT_MODEL_NOTES_H
#define CALLSIFT_MODEL_NOTES_H

// The N of "creator: callsift-N". Every release reads all formats up to its own.
enum { MERGE_FORMAT = 1 };

#define NOTE_RECORDER "Recorded by: "           // the original creator
#define NOTE_STACKS "Layout: stacks"            // each block is one whole stack, as in an xtree
#define NOTE_LEVELS "Recursion levels: marked"  // Contents.levels_marked
#define NOTE_PLAIN_NAMES "Names: plain"         // FormatTraits.plain_names
#define NOTE_NO_CALLS "Calls: not recorded"     // FormatTraits.lacks_calls
#define NOTE_INCOMPLETE "Input: "               // Coverage.incomplete
#define NOTE_PARTIAL_EVENT "Partial event: "    // Event.partial
#define NOTE_SUBSET "Only part of a run: "      // Coverage.subset, if it was not chosen
#define NOTE_CHOICE "Chosen from a run: "       // and if it was
#define NOTE_FORK "Forks: may be counted twice" // Coverage.overcount, with no reason
#define NOTE_PERIOD "Sample period: "           // Contents.sample_period
#define NOTE_LOSSY_CALLER "Call cost lost in: " // Profile.lossy_callers
#define NOTE_FORKS_DUMPED "Forks: dumped before each"
#define NOTE_OVERCOUNT "May count too much: "           // Coverage.overcount
#define NOTE_AFTER_EXEC "Program: started by the first" // the part belongs in Event.in_programs
#define NOTE_IN_PROGRAMS "Cost in other programs:"      // Event.in_programs, for each event
#define NOTE_ONE_THREAD "Threads: others were running"  // and are not in this dump
#define NOTE_FOLLOWED "Children: followed"              // Coverage.children
#define NOTE_LEFT_OUT "Children: left out"
#define NOTE_UNBROKEN "Counting: never zeroed or paused" // Coverage.is_unbroken
#define NOTE_CALLERS "Callers in names: "                // Contents.recorded_callers
#define NOTE_SUITE "Baseline of the suite: "             // the name of its file

// The function that stands for memory whose stack a heap profile does not give. Any function may
// have allocated it.
#define NO_STACK_FUNCTION "(no stack recorded)"

#endif
