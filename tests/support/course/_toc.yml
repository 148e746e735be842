format: jb-book
root: index
chapters:
  - file: chapters/homework
