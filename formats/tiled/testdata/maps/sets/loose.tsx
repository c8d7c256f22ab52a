<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.8" name="loose" tilewidth="14" tileheight="20" tilecount="2" columns="0" objectalignment="center">
 <tileoffset x="2" y="-3"/>
 <tile id="0">
  <image width="8" height="20" source="tall.png"/>
 </tile>
 <tile id="3">
  <image width="14" height="6" source="wide.png"/>
 </tile>
</tileset>
