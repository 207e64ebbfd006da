# Small profiles with calls, written by hand.

# call NAME COUNT LINE COST...: the lines of a call to NAME from that line.
call() {
    lines "cfn=$1" "calls=$2 1"
    shift 2
    lines "$*"
}

# flat FUNCTION=COST...: a profile without calls, all in a.c of app.
flat() {
    lines 'events: Ir' ob=app fl=a.c
    for _function; do
        lines "fn=${_function%=*}" "1 ${_function##*=}"
    done
}

# A total of 1,000 Ir and 100 Dr. In Ir, as self and inclusive cost:
#
#   main 20/1000 -+- 1x parse 100/400 --- 3x alloc 30/300 --- 3x malloc 270
#                 +- 2x render 380/580 -- 2x alloc 20/200 --- 2x malloc 180
#
# 80 of render's own 380 are inlined from vec.h.
shop() {
    lines 'events: Ir Dr' ob=/bin/app fl=src/main.c fn=main '3 20 1' cfi=src/parse.c
    call parse 1 4 400 67
    call render 2 5 580 32
    lines fn=render '11 300 3' fi=src/vec.h '2 80 1' fe=src/main.c cfi=src/parse.c
    call alloc 2 12 200 28
    lines fl=src/parse.c fn=parse '7 100 25'
    call alloc 1 8 100 14
    call alloc 2 9 200 28
    lines fn=alloc '20 50 10' cob=/lib/libc.so.6 cfi=malloc.c
    call malloc 5 21 450 60
    lines ob=/lib/libc.so.6 fl=malloc.c fn=malloc '100 450 60'
}
