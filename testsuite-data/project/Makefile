# SPDX-License-Identifier: GPL-3.0-or-later
LDLIBS += -pthread

app: app.o hot.o

check: app
	./app

clean:
	rm -f app *.o
