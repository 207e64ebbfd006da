#include "cli.h"

#include <signal.h>

int main(int argc, char **argv)
{
    // A closed pipe or a size limit must come back from write(), so that the exit status still
    // tells a gate's verdict and no temporary file stays behind.
    (void)signal(SIGPIPE, SIG_IGN);
    (void)signal(SIGXFSZ, SIG_IGN);
    // Inherited as ignored, it would hide a decompressor's exit status.
    (void)signal(SIGCHLD, SIG_DFL);
    return cli_run(argc, argv, 0);
}
