# shellcheck shell=bash
# Finds a JDK and Maven. Needs messages.sh and conda.sh.

java_release=25

# Reads the release file, because starting java would take longer than all the rest of the launcher.
is_recent_jdk() {
  [[ -x $1/bin/java && -x $1/bin/javac && -r $1/release ]] &&
    [[ $(<"$1/release") =~ JAVA_VERSION=\"([0-9]+) ]] &&
    ((BASH_REMATCH[1] >= java_release))
}

# Exports JAVA_HOME, or fails.
find_jdk() {
  local homes=("${JAVA_HOME:-}") folders folder home
  IFS=: read -ra folders <<<"$PATH"
  for folder in "${folders[@]}"; do
    [[ -x $folder/javac ]] || continue
    home=$(readlink -f "$folder/javac")
    homes+=("${home%/bin/javac}")
  done
  homes+=(/usr/lib/jvm/*)
  downloaded "jdk-$java_release" && homes+=("${downloads:?}/jdk-$java_release/lib/jvm")
  for home in "${homes[@]}"; do
    is_recent_jdk "$home" || continue
    [[ $home == /* ]] || home=$PWD/$home
    export JAVA_HOME=$home
    return
  done
  return 1
}

require_jdk() {
  find_jdk || { download "jdk-$java_release" "openjdk=$java_release" && find_jdk; } ||
    refuse "found no JDK $java_release or later in JAVA_HOME, on PATH or under /usr/lib/jvm." \
      "Install one (apt install openjdk-$java_release-jdk-headless, dnf install java-$java_release-openjdk-devel)," \
      "set JAVA_HOME to one, or install micromamba, mamba or conda so that one can be downloaded."
}

# Sets $maven, or fails.
find_maven() {
  # shellcheck disable=SC2034 # the caller's result
  maven=$(type -P mvn) || { downloaded maven && maven=${downloads:?}/maven/bin/mvn; }
}

# A downloaded JDK knows only the public certificate authorities, and not that of a site's own proxy or mirror.
trust_what_the_system_trusts() {
  local store
  [[ $JAVA_HOME == "$downloads"/* ]] || return 0
  for store in /etc/ssl/certs/java/cacerts /etc/pki/java/cacerts; do
    [[ ! -r $store ]] || export MAVEN_OPTS="-Djavax.net.ssl.trustStore=$store ${MAVEN_OPTS:-}"
  done
}

require_maven() {
  trust_what_the_system_trusts
  # Its one dependency is a JDK, which require_jdk has seen to.
  find_maven || { download maven --no-deps maven=3.9 && find_maven; } ||
    refuse "found no Maven (mvn) on PATH. Install it (apt install maven, dnf install maven)," \
      "or install micromamba, mamba or conda so that it can be downloaded."
}
