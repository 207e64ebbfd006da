# For tests with a repository of their own, which no settings of the user's reach.
need git
unset MAKEFLAGS CC CFLAGS CPPFLAGS LDFLAGS GITHUB_SHA
export GIT_CONFIG_GLOBAL=/dev/null GIT_CONFIG_NOSYSTEM=1
export GIT_AUTHOR_NAME=test GIT_AUTHOR_EMAIL=test@example.invalid
export GIT_COMMITTER_NAME=test GIT_COMMITTER_EMAIL=test@example.invalid

# repository FOLDER
repository() {
    git init -q -b main "$1"
}

commit() {
    git add -A
    git commit -q --allow-empty -m "change $(git rev-list --all --count)"
}

# edit FILE SED-SCRIPT
edit() {
    sed "$2" "$1" >"$CAPTURE/edited"
    ! cmp -s "$1" "$CAPTURE/edited" || fail "$2 does not change $1"
    cat "$CAPTURE/edited" >"$1"
}
