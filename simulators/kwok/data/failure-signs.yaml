# How the status of a custom resource says that it has failed, once its controller has come to a standstill.
conditions:
  "True": [Error, Failed, Stalled, Degraded, Invalid]
  "False": [Ready, Available, Active, Accepted, Programmed, Reconciled, Deployed, DependenciesFulfilled]
fields: [state, phase, status]
words: ["error*", "fail*", notready, invalid, degraded, ignore, ignored]
