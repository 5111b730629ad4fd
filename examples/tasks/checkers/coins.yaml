per_subtask: true
