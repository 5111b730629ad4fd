title: Postcard
limits: {time: 1s, memory: 256MiB}
input:
  - task
  - x
values:
  task: {one_of: [write]}
  x: 0..1e9
