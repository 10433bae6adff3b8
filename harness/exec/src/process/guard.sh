# shellcheck shell=sh
# Leads the process group that a child joins. Its input is the child's process ID, and then nothing until it closes.
# $1, if given, is the NAME=VALUE that the child's detached descendants have in their environment.
trap '' HUP INT TERM
read -r child && read -r _
# The child may have gone on to lead a group of its own.
[ -z "$child" ] || kill -s KILL -- "-$child"
while [ -n "$1" ] && marked=$(grep -lsxzF -e "$1" /proc/[0-9]*/environ; true) && [ -n "$marked" ]; do
    for path in $marked; do
        path=${path%/*}
        kill -s KILL "${path##*/}"
    done
done
kill -s KILL 0
