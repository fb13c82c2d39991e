"""What Outlook's formats share, and the layers of its data files.

msg, pst and winmail.dat all hold items made of numbered properties, which `item` turns into a message.
A pst or ost file has two layers: `node_database` finds a node's blocks, and `heap` the properties in them.
"""
