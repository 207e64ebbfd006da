// What earlier releases of `merge` wrote, brought into line with what the readers give today.
#ifndef CALLSIFT_READ_CALLGRIND_STORED_H
#define CALLSIFT_READ_CALLGRIND_STORED_H

#include "../loader.h"

// Takes loader->stack, as it stands in a merged profile of samples.
void stored_stack_migrate(Loader *loader);

#endif
