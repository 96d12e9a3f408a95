# Storm 0.10's default costs, which are fitted to WordCount among others.
version: 1
extends: default.yaml
