# SPDX-License-Identifier: GPL-3.0-or-later
project('app', 'c')
hot = shared_library('hot', 'hot.c')
test('app', executable('app', 'app.c', link_with: hot, dependencies: dependency('threads')))
