# shellcheck shell=sh
# Keeps one host's records. It needs only POSIX tools, and takes no lock that a kill could leave behind.
#
# A slot is `instance` or `address-IP`. It is free while it is absent or empty, and taken while it holds ID/record.json.
# A rename replaces no directory that holds something, so of two claims of one slot only one succeeds.
#
# Arguments: MARK DIRECTORY VERB [SLOT ID [TEXT [TEXT]]]. Each line of the reply starts with MARK, since a login may print too.

say() {
    printf '\n%s %s\n' "$mark" "$*"
}

one_line() {
    printf '%s' "$1" | tail -n 5 | LC_ALL=C tr '\n' ' '
}

give_up() {
    say unusable "$1"
    exit 0
}

can_list() {
    [ -d "$1" ] && [ -r "$1" ] && [ -x "$1" ]
}

is_there() {
    [ -e "$1" ] || [ -L "$1" ]
}

# What cannot be looked into must not pass for empty.
find_root() {
    case $root in
        \~/*) root=${HOME:?}/${root#??} ;;
    esac
    parent=${root%/*}/
    { [ -d "$parent" ] && [ -x "$parent" ]; } || give_up "$parent is not a directory that this login can enter"
    if is_there "$root"; then
        can_list "$root" || give_up "$root is not a directory that this login can read"
    fi
}

read_record() {
    [ -f "$1/record.json" ] && LC_ALL=C tr -d '\n\000' <"$1/record.json"
}

tell_slot() {
    name=${1##*/}
    # Twice, since BusyBox's `ls` fails on an entry that is released meanwhile.
    if ! can_list "$1" || ! { entry=$(ls -A "$1") || entry=$(ls -A "$1"); }; then
        say damaged "$name" it is not a directory that this login can read
        return
    fi
    case $entry in
        '') ;;
        *[!a-z0-9_-]*) say damaged "$name" it holds something other than one claim ;;
        *)
            if record=$(read_record "$1/$entry"); then
                say record "$name" "$entry" "$record"
            elif is_there "$1/$entry" || [ ! -x "$1" ]; then
                say damaged "$name" "$entry/record.json cannot be read"
            fi
            ;;
    esac
}

tell_all() {
    say user "$(id -un)"
    say connection "${SSH_CONNECTION-}"
    if [ -d "$root" ]; then
        ls "$root" >/dev/null || give_up "$root cannot be listed"
        [ -w "$root" ] && say writable
        for path in "$root/instance" "$root"/address-*; do
            is_there "$path" && tell_slot "$path"
        done
    else
        [ -w "$parent" ] && say writable
    fi
    say end
}

# So that a power cut undoes nothing that was reported. An old `sync` takes no files.
flush() {
    sync "$@" 2>/dev/null || true
}

make_root() {
    [ -d "$root" ] || mkdir "$root" || [ -d "$root" ]
}

# The draft is whole before `withdraw`'s mark is looked for, so that one of the two always sees the other.
claim() {
    make_root && mkdir -p "$draft/$slot/$id" && printf '%s\n' "$1" >"$draft/$slot/$id/record.json" || return
    flush "$draft/$slot/$id/record.json" "$draft/$slot/$id" "$draft/$slot"
    [ ! -e "$root/.withdrawn-$id" ] && mv -f "$draft/$slot" "$root/" && flush "$root" "$parent"
}

# After this, a claim whose reply was lost has either landed or never will.
withdraw() {
    make_root && touch "$root/.withdrawn-$id" || return
    mv -f "$draft/$slot" "$scrap" || [ ! -e "$draft/$slot" ]
}

is_still() {
    [ "$(read_record "$root/$slot/$id")" = "$1" ]
}

# These two rename by the claim's own id, so they can touch no later claim of the slot.
rewrite() {
    printf '%s\n' "$2" >"$scrap" || return
    flush "$scrap"
    is_still "$1" && mv -f "$scrap" "$root/$slot/$id/record.json" && flush "$root/$slot/$id"
}

release() {
    is_still "$1" && mv -f "$root/$slot/$id" "$scrap" && flush "$root/$slot"
}

run_hook() {
    [ -d "$root/$slot/$id" ] || return
    # By way of a file, since a daemon that it starts would hold a pipe open.
    (umask "$login_umask" && EARMARK_ADDRESS=$2 sh -c "$1") </dev/null >"$scrap" 2>&1 && return
    status=$?
    tail -n 4 "$scrap"
    echo "(exit status $status)"
    return 1
}

main() {
    mark=$1 root=$2 verb=$3
    find_root
    if [ "$verb" != read ]; then
        slot=$4 id=$5
        shift 5
        draft=$root/.draft-$id scrap=$root/.scrap-$mark login_umask=$(umask)
        # Several logins may share the directory, by its group.
        umask 002
        said=$("$verb" "$@" 2>&1) && outcome=succeeded || outcome=failed
        rm -rf "$scrap"
        [ "$verb" != claim ] || rm -rf "$draft"
        say "$outcome" "$(one_line "$said")"
    fi
    tell_all
}
