#!/bin/sh
# Usage: fetch.sh GROUP:ARTIFACT:VERSION FILE
# Takes a library's jar, and one file of its sources, from Maven's registry into ./fetched.
set -eu

artifact=$1
file=$2

[ ! -f "fetched/src/$file" ] || exit 0

copy() {
    mvn --batch-mode --quiet org.apache.maven.plugins:maven-dependency-plugin:3.8.1:copy \
        -Dartifact="$1" -DoutputDirectory="$2"
}

copy "$artifact" fetched/lib
copy "$artifact:jar:sources" fetched/src
cd fetched/src
jar --extract --file ./*-sources.jar "$file"
rm ./*-sources.jar
