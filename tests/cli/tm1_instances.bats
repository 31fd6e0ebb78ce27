#!/usr/bin/env bats
# How a TM1 instance is described, in the settings and in TM1py's config.ini.

load helpers
load support/http
load support/tm1

MODEL='{dimensions: {Region: {leaves: ["North"]}}, processes: {Load: {parameters: {pRegion: "String"}}}}'
LIST=(each --instance prod -d Region --from-tm1)

# describe LINE...: the instance prod, in the settings.
describe() {
	printf '%s\n' '[instance Prod]' "$@" >"$XDG_CONFIG_HOME/partrun/partrun.ini"
}

# configure LINE...: the same in config.ini.
configure() {
	printf '%s\n' '[prod]' "$@" >config.ini
}

logs_in() {
	prints North partrun "${LIST[@]}" "$@" -- echo
}

# is_refused PART [OPTION...]: and the error does not hold the password.
is_refused() {
	refuses "$1" "${LIST[@]}" "${@:2}" -- echo && assert_lacks "$stderr" secret
}

@test "a password in config.ini arrives as Python's configparser gives it" {
	start_tm1 "$MODEL"
	local written python='import configparser, json; c = configparser.ConfigParser(); c.read("config.ini", "utf-8")
print(json.dumps(c["prod"]["password"]))'
	for written in '= a#b ; c #d' ': "x=y"' "= 'q' \\" '= 100%% é:[z]' '=' $'=\302\240 pad\t\302\240'; do
		configure "base_url: $TM1_URL/api/v1/" 'USER = admin' "Password $written" 'namespace =' 'gateway =' \
			'integrated_login = False' 'async_requests_mode = True' '[other]' 'password = 5%'
		change_tm1 ".password = $(python3 -c "$python")"
		logs_in --tm1-config config.ini
	done
}

@test "config.ini may have defaults, indented keys, CRLF and a byte-order mark, and beats the settings" {
	start_tm1 "$MODEL"
	describe "base_url = $TM1_URL" 'user = admin' 'password = outdated'
	printf '%s\r\n' $'\xEF\xBB\xBF; servers' '[prod]' '  address=127.0.0.1' "  port=${TM1_URL##*:}" '  user=admin' \
		'  session_context=nightly' '[DEFAULT]' 'ssl=False' 'user=nobody' 'password=YXBwbGU=' 'decode_b64=True' >config.ini
	logs_in --tm1-config config.ini
	assert_equal "$(tm1_events login .context)" nightly
}

@test "a config.ini that Python would read otherwise, or not at all, is refused with the line" {
	start_tm1 "$MODEL"
	local line cause
	while IFS='|' read -r line cause; do
		configure "base_url = $TM1_URL" 'user = admin' "$(printf '%b' "$line")"
		is_refused "config.ini:$cause" --tm1-config config.ini
	done <<-'END'
		password = secret%1|4: password: Python, and so TM1py, refuses a single %
		password = secret%(user)s|4: password: partrun does not replace
		password = secret\n  ssl = False|4: password: the value goes on over more than one line
		password secret|4: the line is not KEY = VALUE
		password = secret\npassword = secret|5: password: already set at config.ini:4
		password = secret\n[PROD]|5: [PROD] was opened on line 1
		password = secret!\ndecode_b64 = True|5: decode_b64: the password is not text in base64
		password = secret\ndecode_b64 = yes|5: decode_b64: TM1py takes all but True for False
		integrated_login = True|4: integrated_login: partrun has no integrated Windows log-in
		gateway = https://cognos|4: gateway: partrun has no CAM single sign-on
		iam_url = https://iam|4: iam_url: partrun has no IBM Cloud IAM log-in
		application_client_id = secret|4: application_client_id: partrun has no service-to-service
		pasword = secret|1: the instance prod has no password
	END
	is_refused 'cannot read the settings file none.ini' --tm1-config none.ini
	assert_tm1_count login 0
}

@test "a fault in an [instance] section is refused with the line, and never shows a password" {
	start_tm1 "$MODEL"
	is_refused 'unknown TM1 instance prod'
	local line cause
	while IFS='|' read -r line cause; do
		describe 'user = admin' "$(printf '%b' "${line/URL/base_url = $TM1_URL}")"
		is_refused "partrun.ini:$cause"
	done <<-'END'
		pasword = secret|3: pasword: unknown key (did you mean password?)
		password = secret#1|3: password:
		password = secret #1|3: password: a # or ; could start a comment
		password secret|3:
		password: secret=1|3: unknown key
		password = secret|1: the instance prod has no address or base_url
		address = 127.0.0.1|1: the instance prod has no port
		address = 127.0.0.1\nport = 99999|4: port: it is not a number
		address = admin:secret@127.0.0.1\nport = 1|3: address:
		base_url = http://admin:secret@127.0.0.1:1|3: base_url:
		URL\nssl = yes|4: ssl: it is on, but base_url begins with http://
		URL\nverify = none.pem|4: verify: it is not True, False or a file
		URL\npassword = secret\npassword_env = HOME|5: password_env: give it or password, not both
		URL\npassword_env = secret|4: password_env: the variable that it names is empty or not set
		URL\npassword_file = none|4: password_file: cannot read
		URL\naccess_token = top secret|4: access_token: it holds a space
	END
	assert_tm1_count login 0
}

@test "each kind of credential logs in, and none is kept or shown" {
	start_tm1 "$MODEL"
	local model keys
	export TM1_PASSWORD='secret #1;'
	printf '%s\r\n' "$TM1_PASSWORD" >"$XDG_CONFIG_HOME/partrun/prod.password"
	while IFS='|' read -r model keys; do
		jq -n "$MODEL + {password: env.TM1_PASSWORD} + {$model}" >"$TM1_MODEL"
		describe "base_url = $TM1_URL" 'user = admin' "$(printf '%b' "$keys")"
		partrun "${LIST[@]}" --process Load -p 'pRegion={}' >>said 2>&1
	done <<-'END'
		|password = """secret #1;"""
		|password_file = prod.password
		namespace: "LDAP"|password_env = TM1_PASSWORD\nnamespace = LDAP
		authorization: "CAMPassport secret"|cam_passport = secret
		authorization: "Bearer secret", cookie: "paSession"|access_token = secret
		user: "apikey", password: "secret"|api_key = secret
	END
	assert_tm1_count end 6
	change_tm1 '.password = "changed"'
	run partrun "${LIST[@]}" --process Load -p 'pRegion={}'
	assert_status 1
	assert_contains "$output" 'the TM1 instance prod refused the credentials of' partrun.ini:1
	{ echo "$output" && partrun settings && partrun logs; } >>said
	run grep -rlaE "secret|cookie-|$(printf admin:secret | base64)" said "$PARTRUN_STATE"
	assert_output
}

@test "a stronger settings file replaces an instance, and takes no password over" {
	start_tm1 "$MODEL" prod
	printf '%s\n' '[instance prod]' "base_url = $TM1_URL/test" 'user = admin' >test.ini
	is_refused 'test.ini:1: the instance prod has no password' --settings test.ini
}

@test "the server's certificate is verified unless the instance says otherwise" {
	make_certificate tm1
	cat tm1.pem tm1.key >both.pem
	TM1_CERTIFICATE=both.pem start_tm1 "$MODEL"
	local keys=('address = 127.0.0.1' "port = ${TM1_URL##*:}" 'user = admin' 'password = apple')
	configure "${keys[@]}"
	run partrun "${LIST[@]}" --tm1-config config.ini -- echo
	assert_status 1
	assert_contains "$output" 'certificate is not trusted' verify
	assert_tm1_count login 0
	configure "${keys[@]}" 'verify = tm1.pem'
	logs_in --tm1-config config.ini
	configure "${keys[@]}" 'verify = False'
	logs_in --tm1-config config.ini
}
