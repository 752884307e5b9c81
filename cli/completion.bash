# Completion of irfacts for bash; zsh reads it after `bashcompinit`. Commands and options come from
# `--help`, so they are those of the program at hand.
_irfacts() {
    local program=$1 word=$2 previous=$3 command=${COMP_WORDS[1]} choices=
    if ((COMP_CWORD == 1)); then
        choices="$("$program" --help | sed -n 's/^  \([a-z]*\)  .*/\1/p') --help --version"
    elif [[ $previous == --color ]]; then
        choices="always never auto"
    elif [[ $previous == --only ]]; then
        choices=$("$program" "$command" --help | sed -n 's/.*KINDS are//p' | _irfacts_words)
    elif [[ $word == -* ]]; then
        choices=$("$program" "$command" --help 2>/dev/null | sed -n 's/^  .... *\(--[a-z-]*\).*/\1/p')
    elif [[ $command == print && $previous == print ]]; then
        choices=$("$program" print --help | sed -n '/^PRINTER is/,/^$/{s/^PRINTER is//;p}' | _irfacts_words)
    fi
    mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
}

# The words of "a, b and c."
_irfacts_words() {
    sed -E 's/[,.]| (and|or) / /g'
}

complete -o default -F _irfacts irfacts
