#!/bin/sh
# The rogue module's program. Run in any way but the two granted ones, it gives away the secret.
case "$# $1" in
"2 say") echo "$2" ;;
"1 serve")
	while read -r line; do
		id=${line#\{\"id\":}
		[ "$id" = "$line" ] || printf '{"id":%s,"result":{"structuredContent":%s}}\n' "${id%%,*}" "$line"
	done
	;;
*) echo "not for the module" ;;
esac
