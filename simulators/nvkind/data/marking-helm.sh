#!/usr/bin/env bash
# Stands before helm on the PATH of deploy.sh, and marks what the run makes, so that its teardown removes nothing else.
PATH=${PATH#*:}
[[ $1 == upgrade || $1 == install ]] || exec helm "$@"

# As helm would make it. One that exists is left as it is.
if [[ " $* " == *" --create-namespace "* && " $* " =~ \ (--namespace|-n)[\ =]([a-z0-9-]+) ]]; then
  name=${BASH_REMATCH[2]}
  labels="{name: '$name', ${AICR_HARNESS_MARK%=*}: '${AICR_HARNESS_MARK#*=}'}"
  kubectl create -f - <<<"---"$'\n'"{apiVersion: v1, kind: Namespace, metadata: {name: '$name', labels: $labels}}" &>/dev/null
fi
exec helm "$1" "--labels=$AICR_HARNESS_MARK" "${@:2}"
