#!/bin/sh
# Runs Dovecot 2.3 on loopback from a temporary folder (start), or refills its maildrop (reset).
set -eu
folder=$SNEAKPATH_FOLDER

# Dovecot does not read mail as root, so root runs this script as nobody. That user may not be
# able to read this folder, so it is handed the script's text.
if [ "$(id -u)" = 0 ]; then
    chown nobody "$folder"
    exec setpriv --reuid nobody --regid nogroup --clear-groups sh -c "$(cat "$0")" "$0" "$@"
fi
cd "$folder"

start() {
    cat >dovecot.conf <<END
protocols = pop3
listen = 127.0.0.1
ssl = no
base_dir = $folder/run
state_dir = $folder/state
log_path = /dev/stderr
info_log_path = /dev/null
mail_location = maildir:$folder/mail:INDEX=MEMORY
mail_fsync = never
first_valid_uid = 1
default_login_user = $(id -un)
default_internal_user = $(id -un)
default_internal_group = $(id -gn)
auth_failure_delay = 0
passdb {
  driver = passwd-file
  args = $folder/users
}
# Whatever failed above is refused here, which spares the delay after a failure.
passdb {
  driver = static
  args = nopassword=y nologin=y nodelay=y
}
userdb {
  driver = static
  args = uid=$(id -u) gid=$(id -g) home=$folder
}
service anvil {
  chroot =
  # No growing penalty for wrong passwords.
  unix_listener anvil-auth-penalty {
    mode = 0
  }
}
service pop3-login {
  chroot =
  service_count = 0
  inet_listener pop3 {
    port = $SNEAKPATH_PORT
  }
}
END
    echo 'alice:{PLAIN}secret::::::nodelay=y' >users
    exec /usr/sbin/dovecot -F -c dovecot.conf
}

# Each message has as many octets as the model says, of which 16 are its header and line ends.
reset() {
    rm -rf mail
    mkdir -p mail/cur mail/new mail/tmp
    for octets in 120 200 300; do
        printf 'Subject: x\r\n\r\n%0*d\r\n' $((octets - 16)) 0 >"mail/cur/$octets.message:2,"
    done
}

"$1"
