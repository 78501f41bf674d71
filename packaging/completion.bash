# shellcheck shell=bash
# Completes ilk's commands and options from its own --help, and anything else as a file name.

_ilk() {
  local program=${1/#\~/$HOME} typed=$2 path=() word help commands choices
  for word in "${COMP_WORDS[@]:1:COMP_CWORD}"; do
    help=$("$program" "${path[@]}" --help 2>/dev/null) || return
    commands=$(sed -n '/^Subcommands:/,/^$/s/^  \([a-z][a-z-]*\) .*/\1/p' <<<"$help")
    if [[ ${#path[@]} -eq $((COMP_CWORD - 1)) ]] || ! grep -qxF -- "$word" <<<"$commands"; then break; fi
    path+=("$word")
  done
  choices=$commands
  [[ $typed != -* ]] || choices=$(sed -n 's/^  \(-.,\)\{0,1\}\(--[a-z-]*\).*/\2/p' <<<"$help")
  mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$typed")
}

complete -o default -F _ilk ilk
