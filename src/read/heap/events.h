// The events of heap profiles. Where an xtree has the same quantity they have its name, so that
// profiles of different formats can be compared.
#ifndef CALLSIFT_READ_HEAP_EVENTS_H
#define CALLSIFT_READ_HEAP_EVENTS_H

#include "../loader.h"

// As loader_set_columns, and gives the events their long names.
bool heap_set_columns(Loader *loader, const char *names);

#endif
