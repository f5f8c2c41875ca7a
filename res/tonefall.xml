<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-tonefall-project">
    <comment>Tonefall project</comment>
    <sub-class-of type="application/json"/>
    <icon name="tonefall"/>
    <glob pattern="*.tonefall"/>
  </mime-type>
</mime-info>
