# Knocks, and waits for an answer that never comes.
params: {patience: 1s}
facts: {knocks: 0}
do: {sequence: [{add: {knocks: 1}}, {wait: $patience}]}
