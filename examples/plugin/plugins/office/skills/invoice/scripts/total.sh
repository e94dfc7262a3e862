#!/bin/sh
# Adds up the numbers in a file.
awk '{ sum += $1 } END { print sum }' "$1"
